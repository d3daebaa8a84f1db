"""Put the chosen things on slides, each in the largest type at which it fits."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct, structs

from polycop.document.page import Page
from polycop.document.tree import Node, choices_of
from polycop.write.slides.ruler import PICTURE, Ruler, is_picture
from polycop.write.slides.selection import FRAME, Topic, topics
from polycop.write.slides.splitting import split
from polycop.write.writer import letters_of

#: In pixels of a slide of 1280 by 720: the room under the heading, and that of the heading.
WIDTH, HEIGHT, HEADING_HEIGHT = 1136, 548, 66
#: Sizes of type. What does not fit in the smallest is split. What cannot be split shrinks on.
USUAL, SMALLEST, WHEN_SPLIT, _TINY, HEADING, TITLE = 32, 24, 28, 4, 42, 72
_LARGEST = {"key": 44} | dict.fromkeys(("frame", "listing", "formula", "definition", "theorem"), 36)
_FROM_THE_TOP = ("frame", "listing", "paragraph", "quiz", "demonstration")
#: Two of these share a slide, if they leave some of it empty.
_SOCIABLE, _AIRY = ("formula", "definition", "theorem"), 0.85
_FLOWING = ("paragraph", "listing", "equation", "code", "quote", "html")
_FEWEST_SECTIONS = 3


class Slide(Struct, frozen=True):
    heading: Node
    heading_size: float
    nodes: tuple[Node, ...]
    size: float
    #: In pixels: the space above the text, and the height of each picture.
    top: float = 0
    picture: float = 0
    notes: tuple[Node, ...] = ()

    @property
    def asks(self) -> bool:
        """Whether it holds an answer to reveal."""
        kinds = {one.kind for node in self.nodes for one in node.walk()}
        return bool(kinds & {"choice", "answer", "explanation"})


def lay_out(page: Page) -> list[Slide]:
    """The first slide is the cover."""
    return _Layout(page).slides()


class _Layout:
    def __init__(self, page: Page) -> None:
        self._page, self._ruler = page, Ruler(page)
        self._words = page.text_language.words
        self._introduction = self._title("slides_introduction")

    def slides(self) -> list[Slide]:
        chosen = [self._headed(topic) for topic in topics(self._page)]
        opening = next((n for n, one in enumerate(chosen) if one.heading and one.heading.id), 0)
        chosen[opening:opening] = self._outline(chosen)
        slides = [self._cover()]
        for _, section in groupby(chosen, lambda topic: id(topic.heading)):
            for group in self._grouped(list(section)):
                slides += self._fitted(group)
        return slides

    def _cover(self) -> Slide:
        """Its notes are all those of the lesson, to be read before starting."""
        document = self._page.document
        title = self._largest(document.title, TITLE, 250, "Serif-Semibold")
        size = self._largest(document.summary, USUAL, 135, "Sans-Regular")
        lines = self._ruler.prose(document.title.children, WIDTH / title, "Serif-Semibold")
        top = max(290 - title * lines * 0.6, 160)
        notes = [node for node in document.body.children if node.kind == "instructor"]
        return Slide(document.title, title, (document.summary,), size, round(top), 0, (*notes,))

    def _title(self, word: str) -> Node:
        place = self._page.document.title.place
        return Node("title", place, (Node("text", place, text=self._words[word]),))

    def _headed(self, topic: Topic) -> Topic:
        node = topic.node.rewrite(self._prepared)
        (node,) = self._prepared(node)
        if node.kind not in FRAME:
            return Topic(topic.heading or self._introduction, node, topic.notes)
        heading = node.child("title") or self._title(node.kind)
        return Topic(heading, Node("frame", node.place, node.without("title")), topic.notes)

    def _prepared(self, node: Node) -> tuple[Node]:
        """Letters and labels become text now, to be measured and to outlast a split."""
        if node.kind == "quiz":
            letters = iter(letters_of(len(choices_of(node)), self._words))
            parts = (
                structs.replace(part, number=next(letters)) if part.kind == "choice" else part
                for part in node.children
            )
            return (node.holding(parts),)
        if node.kind in ("figure", "table") and node.number:
            *others, caption = node.children
            first, *rest = caption.children or (Node("paragraph", node.place),)
            text = f"{self._words[node.kind]}\u00a0{node.number}{self._words['caption_end']} "
            label = Node("tag", node.place, text=text)
            if first.kind != "paragraph":
                first, rest = Node("paragraph", node.place), [first, *rest]
            opening = first.holding([label, *first.children])
            return (node.holding([*others, caption.holding([opening, *rest])]),)
        return (node,)

    def _outline(self, chosen: list[Topic]) -> list[Topic]:
        taught = (topic for topic in chosen if topic.node.kind != "quiz")
        headings = {one.heading.id: one.heading for one in taught if one.heading}
        items = [
            Node("item", one.place, (_numbered(one),))
            for one in headings.values()
            if one.attrs.get("level") == "2"
        ]
        if len(items) < _FEWEST_SECTIONS:
            return []
        outline = Node("listing", items[0].place, (*items,), classes=("outline",))
        return [Topic(self._title("slides_outline"), outline)]

    def _grouped(self, section: list[Topic]) -> Iterator[list[Topic]]:
        group: list[Topic] = []
        for topic in section:
            nodes = [one.node for one in (*group, topic)]
            statements = sum(node.kind in _SOCIABLE for node in nodes)
            mixes = all(node.kind in (*_SOCIABLE, *_FLOWING) for node in nodes) and statements <= 2
            if group and not (mixes and self._height(nodes, USUAL) <= _AIRY * HEIGHT):
                yield group
                group = []
            group.append(topic)
        yield group

    def _fitted(self, group: list[Topic]) -> Iterator[Slide]:
        heading, nodes = group[0].heading, [topic.node for topic in group]
        assert heading
        heading_size = self._largest(_numbered(heading), HEADING, HEADING_HEIGHT, "Sans-Semibold")
        notes = tuple(note for topic in group for note in topic.notes)
        kind = nodes[0].kind
        largest = _LARGEST.get(kind, USUAL) if len(nodes) == 1 else USUAL
        if kind == "demonstration":
            nodes = self._arranged(nodes[0])
        parts = [nodes]
        if self._size(nodes, largest) < SMALLEST:
            largest = WHEN_SPLIT
            cut = split(nodes[0], self._ruler, WIDTH / largest, HEIGHT / largest)
            parts = [[part] for part in cut]
        for part in parts:
            size = self._size(part, largest)
            spare = max(HEIGHT - self._height(part, size), 0)
            if pictures := sum(is_picture(one) for node in part for one in node.walk()):
                top, picture = 0.0, PICTURE * size + spare / pictures
            else:
                top, picture = spare * (0.2 if kind in _FROM_THE_TOP else 0.36), 0
            top *= len(parts) == 1
            yield Slide(heading, heading_size, (*part,), size, round(top), int(picture), notes)

    def _arranged(self, demonstration: Node) -> list[Node]:
        """A recipe keeps its output in sight: below it or beside it, with its lead if it can."""
        *lead, below = demonstration.children
        ways = (below, structs.replace(below, classes=("beside",)))
        for words in (lead, []):
            best = max(([*words, way] for way in ways), key=lambda way: self._size(way, USUAL))
            if self._size(best, USUAL) >= SMALLEST:
                return best
        return [demonstration]

    def _size(self, nodes: Sequence[Node], largest: int) -> int:
        sizes = range(largest, _TINY, -2)
        return next((size for size in sizes if self._height(nodes, size) <= HEIGHT), _TINY)

    def _height(self, nodes: Sequence[Node], size: float) -> float:
        return size * sum(self._ruler.height(node, WIDTH / size) for node in nodes)

    def _largest(self, line: Node, size: int, room: float, font: str) -> int:
        while size > 6 and size * self._ruler.prose(line.children, WIDTH / size, font) > room:
            size -= 2
        return size


def _numbered(heading: Node) -> Node:
    number = Node("tag", heading.place, text=f"{heading.number}\u2002" if heading.number else "")
    return Node("paragraph", heading.place, (number, *heading.children), attrs={"tight": "true"})
