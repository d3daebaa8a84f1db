"""Put the chosen things on slides, each in the largest type at which it fits."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct, structs

from polycop.diagnostics import Mistake, Problem
from polycop.document.layout import apart, packed, share_of
from polycop.document.nodes import (
    Cell,
    Code,
    Column,
    Columns,
    Division,
    Equation,
    Figure,
    Image,
    List,
    ListItem,
    Node,
    Paragraph,
    Quiz,
    Text,
    Title,
)
from polycop.document.page import Page
from polycop.document.slides import WrittenSlide
from polycop.document.tree import is_like
from polycop.write.quizzes import lettered
from polycop.write.slides.metrics import PICTURE, Metrics, stacked_pictures
from polycop.write.slides.nodes import (
    CellInContext,
    Outline,
    Passage,
    SideBySide,
    Tag,
    Unboxed,
)
from polycop.write.slides.selection import Topic, is_about_lesson, is_note, topics
from polycop.write.slides.splitting import split
from polycop.write.slides.steps import Steps

#: In pixels of a slide of 1280 by 720: the room under the heading, and that of the heading.
WIDTH, HEIGHT, HEADING_HEIGHT = 1136, 548, 66
#: Sizes of type. What does not fit in the smallest is split. What cannot be split shrinks on.
USUAL, SMALLEST, WHEN_SPLIT, _TINY, HEADING, TITLE = 32, 24, 28, 4, 42, 72
#: A written slide is never split. It shrinks down to this size, and then is an error.
FLOOR = 20
#: In pixels: the height for which pictures make the text beside them shrink, down to SMALLEST.
GOOD_PICTURE = 380
#: Larger sizes, for a key idea, and for a statement or a list that has a slide to itself.
KEY_IDEA, ALONE = 44, 36
_FROM_THE_TOP = (Unboxed, List, Quiz, CellInContext)
#: Two statements share a slide if they fill no more of it than this.
MAX_FILL = 0.85
_FEWEST_SECTIONS = 3


class Slide(Struct, frozen=True):
    """One slide, laid out. Both writers of slides, and their templates, read it."""

    heading: Node
    heading_size: float
    nodes: tuple[Node, ...]
    size: float
    #: In pixels: the space above the text, and the height of each picture.
    top: float = 0
    picture: float = 0
    notes: tuple[Node, ...] = ()
    #: How many key presses it takes to show all of it, and those that reveal an answer.
    steps: int = 0
    answers: tuple[int, ...] = ()

    @property
    def printed_steps(self) -> list[int]:
        """The PDF shows a slide complete, and before that as it stands at each open question."""
        return [*(rank - 1 for rank in self.answers), self.steps]


def lay_out(page: Page) -> list[Slide]:
    """The first slide is the cover."""
    return _Layout(page).slides()


class _Layout:
    def __init__(self, page: Page) -> None:
        self._page, self._metrics = page, Metrics(page)
        self._problems: list[Problem] = []
        self._words = page.text_language.words
        self._introduction = self._title(self._words["slides_introduction"])

    def slides(self) -> list[Slide]:
        chosen = [self._headed(topic) for topic in topics(self._page)]
        opening = next((n for n, one in enumerate(chosen) if one.section), 0)
        chosen[opening:opening] = self._outline(chosen)
        slides = [self._cover()]
        for _, section in groupby(chosen, lambda topic: id(topic.heading)):
            for group in self._grouped(list(section)):
                is_written = isinstance(group[0].node, WrittenSlide)
                slides += [self._written(group[0])] if is_written else self._fitted(group)
        if self._problems:
            raise Mistake(*self._problems)
        return slides

    def _cover(self) -> Slide:
        """Its notes are all those of the lesson, to be read before starting."""
        document = self._page.document
        title = self._largest(document.title, TITLE, 250, "Serif-Semibold")
        size = self._largest(document.summary, USUAL, 135, "Sans-Regular")
        lines = self._metrics.prose(document.title.children, WIDTH / title, "Serif-Semibold")
        top = max(290 - title * lines * 0.6, 160)
        notes = filter(is_note, document.body.children)
        return Slide(document.title, title, (document.summary,), size, round(top), 0, (*notes,))

    def _title(self, words: str) -> Node:
        place = self._page.document.title.place
        return Title(place, (Text(place, words),))

    def _headed(self, topic: Topic) -> Topic:
        node = topic.node.rewrite(self._prepared)
        (node,) = self._prepared(node)
        if is_about_lesson(node):
            heading = node.title or self._title(node.kind.label_in(self._page.text_language))
            return Topic(heading, Unboxed(node.place, node.content), topic.notes)
        own = node.child(Title) if isinstance(node, WrittenSlide) else None
        return structs.replace(topic, heading=own or topic.heading or self._introduction, node=node)

    def _prepared(self, node: Node) -> tuple[Node]:
        """Letters and labels become text now, to be measured and to outlast a split."""
        if isinstance(node, Quiz):
            return (lettered(node, self._words),)
        if isinstance(node, Figure) and node.number:
            *others, caption = node.children
            blocks = list(caption.children)
            if not blocks or not isinstance(blocks[0], Paragraph):
                blocks.insert(0, Paragraph(node.place))
            name = node.kind.label_in(self._page.text_language)
            whole = f"{name}\u00a0{node.number}{self._words['caption_end']} "
            label = Tag(node.place, f"({node.letter}) " if node.letter else whole)
            blocks[0] = blocks[0].with_children([label, *blocks[0].children])
            return (node.with_children([*others, caption.with_children(blocks)]),)
        if len(pictures := apart(node)) > 1 and all(one.width for one in node.find(Image)):
            # On a page they would share a line.
            widths = (share_of(one.width) for one in node.find(Image))
            pairs = zip(pictures, widths, strict=True)
            rows = packed([Column(one.place, (one,), share=width) for one, width in pairs])
            return (Division(node.place, (*rows,)),)
        return (node,)

    def _outline(self, chosen: list[Topic]) -> list[Topic]:
        taught = (topic for topic in chosen if not isinstance(topic.node, Quiz))
        headings = {one.section.id: one.section for one in taught if one.section}
        items = [ListItem(one.place, (_numbered(one),)) for one in headings.values()]
        if len(items) < _FEWEST_SECTIONS:
            return []
        outline = Outline(items[0].place, (*items,))
        return [Topic(self._title(self._words["slides_outline"]), outline)]

    def _grouped(self, section: list[Topic]) -> Iterator[list[Topic]]:
        group: list[Topic] = []
        for topic in section:
            nodes = [one.node for one in (*group, topic)]
            statements = sum(map(_is_statement, nodes))
            mixes = all(_is_statement(node) or isinstance(node, Passage) for node in nodes)
            may_share = mixes and statements <= 2
            if group and not (may_share and self._height(nodes, USUAL) <= MAX_FILL * HEIGHT):
                yield group
                group = []
            group.append(topic)
        yield group

    def _fitted(self, group: list[Topic]) -> Iterator[Slide]:
        nodes = [topic.node for topic in group]
        first = nodes[0]
        largest = _largest_type(first) if len(nodes) == 1 else USUAL
        if isinstance(first, CellInContext):
            nodes = self._arranged(first)
        parts = [nodes]
        if self._size(nodes, largest) < SMALLEST:
            largest = WHEN_SPLIT
            cut = split(nodes[0], self._metrics, WIDTH / largest, HEIGHT / largest)
            parts = [[part] for part in cut]
        for part in parts:
            above = 0 if parts[1:] else 0.2 if isinstance(first, _FROM_THE_TOP) else 0.36
            yield self._slide(group, part, self._size(part, largest), above)

    def _written(self, topic: Topic) -> Slide:
        nodes = list(topic.node.without(Title))
        sizes = (
            size
            for size in range(ALONE, FLOOR - 1, -2)
            if _height(nodes, size, Metrics(self._page, floor=FLOOR / size)) <= HEIGHT
        )
        size = next(sizes, 0)
        slide = self._slide([topic], nodes, size or FLOOR, 0.2)
        if not size:
            message = "this slide does not fit, even in the smallest legible type"
            hint = "make two slides of it, move words to ::: notes, or break its long formula"
            self._problems.append(Problem(message, topic.node.place, hint))
        elif slide.heading_size < FLOOR and topic.node.child(Title):
            message = "this slide's title does not fit on two lines"
            self._problems.append(Problem(message, topic.node.place, "shorten it"))
        return slide

    def _slide(self, group: list[Topic], nodes: list[Node], size: int, above: float) -> Slide:
        """`above` is the share of the spare room that goes above the text."""
        heading = group[0].heading
        assert heading
        heading_size = self._largest(_numbered(heading), HEADING, HEADING_HEIGHT, "Sans-Semibold")
        pictures = sum(map(stacked_pictures, nodes))
        while pictures and size > SMALLEST and not self._leaves_room(nodes, size, pictures):
            size -= 2
        spare = max(HEIGHT - self._height(nodes, size), 0)
        top, picture = spare * above, 0.0
        if pictures:
            top, picture = 0.0, PICTURE * size + spare / pictures
            if any(any(node.find(Columns)) for node in nodes):
                top, picture = self._among_columns(nodes, size, picture)
        notes, steps = tuple(note for topic in group for note in topic.notes), Steps()
        shown = (*steps.numbered(nodes),)
        placed = Slide(heading, heading_size, shown, size, round(top) if above else 0, int(picture))
        return structs.replace(placed, notes=notes, steps=steps.last, answers=(*steps.answers,))

    def _leaves_room(self, nodes: list[Node], size: int, pictures: int) -> bool:
        return _height(nodes, size, Metrics(self._page, GOOD_PICTURE / pictures / size)) <= HEIGHT

    def _among_columns(self, nodes: list[Node], size: int, least: float) -> tuple[float, float]:
        """The space above, and the height of pictures.

        One may grow as tall as the text beside it, but not far beyond the width of its column.
        """

        def height(picture: float) -> float:
            return _height(nodes, size, Metrics(self._page, picture / size))

        columns = (one for node in nodes for one in node.find(Column) if stacked_pictures(one))
        most = 1.1 * WIDTH * max((one.share for one in columns), default=1)
        taller = range(int(min(most, HEIGHT)), int(least), -16)
        picture = next((one for one in taller if height(one) <= HEIGHT), min(least, most))
        return 0.36 * max(HEIGHT - height(picture), 0), picture

    def _arranged(self, demonstration: CellInContext) -> list[Node]:
        """A cell keeps its output in sight: below it or beside it, with its lead if it can."""
        *lead, below = demonstration.children
        ways = [below]
        if (
            isinstance(below, Cell)
            and [isinstance(one, Code) for one in below.children] == [True] * 2
        ):
            ways.append(SideBySide(**structs.asdict(below)))
        for words in (lead, []):
            best = max(([*words, way] for way in ways), key=lambda way: self._size(way, USUAL))
            if self._size(best, USUAL) >= SMALLEST:
                return best
        return [demonstration]

    def _size(self, nodes: Sequence[Node], largest: int) -> int:
        sizes = range(largest, _TINY, -2)
        return next((size for size in sizes if self._height(nodes, size) <= HEIGHT), _TINY)

    def _height(self, nodes: Sequence[Node], size: float) -> float:
        return _height(nodes, size, self._metrics)

    def _largest(self, line: Node, size: int, room: float, font: str) -> int:
        while size > 6 and size * self._metrics.prose(line.children, WIDTH / size, font) > room:
            size -= 2
        return size


def _height(nodes: Sequence[Node], size: float, metrics: Metrics) -> float:
    return size * sum(metrics.height(node, WIDTH / size) for node in nodes)


def _is_statement(node: Node) -> bool:
    has_formula = isinstance(node, Passage) and bool(node.child(Equation))
    return has_formula or is_like(node, "definition", "theorem")


def _largest_type(node: Node) -> int:
    """For a node that has a slide to itself."""
    if is_like(node, "key"):
        return KEY_IDEA
    return ALONE if _is_statement(node) or isinstance(node, Unboxed | List) else USUAL


def _numbered(heading: Node) -> Node:
    number = Tag(heading.place, f"{heading.number}\u2002" if heading.number else "")
    return Paragraph(heading.place, (number, *heading.children), is_tight=True)
