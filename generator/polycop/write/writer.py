"""The tree as HTML. Each medium fills in formulas, figures, notes, quizzes and addresses."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from polycop.document.art import Picture
from polycop.document.course import SETTING_LINK, Course
from polycop.document.page import Page
from polycop.document.tree import BLOCKS, Node
from polycop.document.typography import polish_text
from polycop.write.code import highlighted

_TAGS = {"emphasis": "em", "strong": "strong", "quote": "blockquote", "item": "li", "row": "tr"}


class Writer(ABC):
    """A node of kind "span-code" is written by the method `span_code`."""

    #: Whether its reader has a browser, with the course's files within reach.
    is_online = True

    def __init__(self, page: Page) -> None:
        self.page = page
        self.art = page.art
        self.words = page.text_language.words
        #: The caption of the figure being written, which describes a plot that has no alt.
        self._caption: Node | None = None

    def write(self, node: Node) -> str:
        if tag := _TAGS.get(node.kind):
            return f"<{tag}>{self.inner(node)}</{tag}>"
        method: Callable[[Node], str] | None = getattr(self, node.kind.replace("-", "_"), None)
        if method:
            return method(node)
        return self.block(node) if node.kind in BLOCKS else self.inner(node)

    def inner(self, node: Node) -> str:
        return self.all(node.children)

    def all(self, nodes: Iterable[Node]) -> str:
        return "".join([self.write(node) for node in nodes])

    @abstractmethod
    def math(self, node: Node) -> str:
        """A formula, inline or displayed, without its number."""

    @abstractmethod
    def plot(self, node: Node) -> str: ...

    @abstractmethod
    def footnote(self, node: Node) -> str: ...

    @abstractmethod
    def quiz(self, node: Node) -> str: ...

    @abstractmethod
    def address(self, link: Node) -> str:
        """Where a resolved link leads. Empty if this medium cannot follow it."""

    @abstractmethod
    def file_address(self, path: str) -> str:
        """Where one of the course's own files is found."""

    def anchor(self, identifier: str) -> str:
        """An id as it is in the output. A book makes the ids of its lessons distinct."""
        return identifier

    def id_of(self, node: Node) -> str:
        return f' id="{escape(self.anchor(node.id))}"' if node.id else ""

    def alt_of(self, plot: Node) -> str:
        return self.art.alt(plot) or (self.art.text(self._caption) if self._caption else "")

    def still(self, plot: Node) -> Picture:
        """For a medium that has no sliders."""
        drawing = self.art.drawing(plot)
        return drawing.explorer.panels if drawing.explorer else drawing.picture

    def published_address(self, link: Node) -> str:
        """On the course's site. Empty if it has none, or if the link stays in this document."""
        page, lesson, anchor = self.page, link.attrs.get("lesson"), link.attrs["anchor"]
        folder = "glossary" if link.attrs["role"] == "term" else lesson
        if not folder or (page.lesson and lesson == page.lesson.name):
            return ""
        address = public_address(page.course, f"{page.language.code}/{folder}/")
        return f"{address}#{quote(anchor)}" if address and anchor else address

    def setting(self, name: str) -> str:
        return course_setting(self.page.course, name, self.page.language.code)

    def text(self, node: Node) -> str:
        return escape(node.text, quote=False)

    value = text

    def reference(self, node: Node) -> str:
        """In a tree that was not linked, an @ is only a sign."""
        return "@" + self.text(node)

    def citations(self, node: Node) -> str:
        return f"[{self.text(node)}]"

    def html(self, node: Node) -> str:
        return "".join(map(self.write, node.children)) if node.children else node.text

    def span_html(self, node: Node) -> str:
        if "embed" in node.attrs and not self.is_online:
            return self.trace(node)
        return Writer.html(self, node)

    def markup_text(self, node: Node) -> str:
        return node.text

    def attribute(self, node: Node) -> str:
        if node.text == "srcset" and not self.is_online:
            return ""
        values = [self.write(part) for part in node.children]
        is_lost = any(
            part.kind == "raw-address" and not value
            for part, value in zip(node.children, values, strict=True)
        )
        return "" if is_lost else f' {node.text}="{"".join(values)}"'

    def raw_address(self, node: Node) -> str:
        address = self.destination(node)
        # A stylesheet is not read as HTML.
        return address.replace('"', "%22") if "css" in node.attrs else escape(address)

    def raw_anchor(self, node: Node) -> str:
        return escape(self.anchor(node.text))

    def trace(self, embed: Node) -> str:
        """What stands for a video or a frame where it cannot play: its name, and where it is."""
        sources = [node for node in embed.walk() if node.kind == "raw-address"]
        still = next((one for one in sources if one.attrs.get("use") == "picture"), None)
        source = next((one.attrs for one in sources if one.attrs.get("use") != "picture"), {})
        outside = source.get("href", "") if not source.keys() & {"file", "page"} else ""
        address = outside if outside.startswith(("http", "//")) else ""
        name = embed.attrs["label"] or posixpath.basename(source.get("file", ""))
        if not address and (lesson := self.page.lesson):
            address = public_address(self.page.course, f"{self.page.language.code}/{lesson.name}/")
        picture = ""
        if still:
            alt = name or posixpath.basename(still.attrs["file"])
            picture = f'<img src="{self.write(still)}" alt="{escape(alt)}">'
            if embed.attrs["embed"] in ("object", "embed", "iframe"):
                return picture
        address = escape("https:" + address if address.startswith("//") else address)
        words = escape(name) or ("" if address else f"&lt;{embed.attrs['embed']}&gt;")
        link = f' <a href="{address}">{address}</a>' if address else ""
        return f'<span class="trace">{picture}▶ {words}{link}</span>'

    def destination(self, node: Node) -> str:
        """Where a link or an address of raw HTML leads. Empty if this medium cannot follow it."""
        attrs = node.attrs
        fragment = "#" + quote(attrs["fragment"], "=&,:") if attrs.get("fragment") else ""
        if "role" in attrs:
            return self.address(node)
        if "page" in attrs:
            path = posixpath.normpath(f"{self.page.language.code}/{attrs['page']}")
            address = self.page_address(path)
        elif "file" not in attrs:
            return attrs.get("href") or attrs.get("src", "")
        elif attrs.get("use") == "picture":
            return self.file_address(self.art.pictures[attrs["file"]])
        else:
            is_needed = self.is_online or attrs.get("use") == "style"
            address = self.file_address(attrs["file"]) if is_needed else ""
        return address and address + fragment

    def page_address(self, path: str) -> str:
        return public_address(self.page.course, path)

    def span_code(self, node: Node) -> str:
        return f"<code>{self.text(node)}</code>"

    def line_break(self, node: Node) -> str:
        return "<br>\n"

    def rule(self, node: Node) -> str:
        return "<hr>\n"

    def link(self, node: Node) -> str:
        attrs, address = node.attrs, self.destination(node)
        if not address and attrs.get("href") != "":
            return self.inner(node)
        role = f' class="{attrs["role"]}"' if "role" in attrs else ""
        return f'<a{role} href="{escape(address)}"{_title(node)}>{self.inner(node)}</a>'

    def image(self, node: Node) -> str:
        source = self.destination(node)
        return f'<img src="{escape(source)}" alt="{escape(self.art.text(node))}"{_title(node)}>'

    def paragraph(self, node: Node) -> str:
        return self.inner(node) if "tight" in node.attrs else f"<p>{self.inner(node)}</p>\n"

    def heading(self, node: Node) -> str:
        tag = "h" + node.attrs["level"]
        number = f'<span class="number">{node.number}</span> ' if node.number else ""
        return f"<{tag}{self.id_of(node)}>{number}{self.inner(node)}</{tag}>\n"

    def listing(self, node: Node) -> str:
        marker = f' class="{node.attrs["marker"]}"' if "marker" in node.attrs else ""
        if (start := node.attrs.get("start")) is None:
            return f"<ul{marker}>{self.inner(node)}</ul>\n"
        first = "" if start == "1" else f' start="{start}"'
        return f"<ol{marker}{first}>{self.inner(node)}</ol>\n"

    def code(self, node: Node) -> str:
        language = node.attrs.get("language", "")
        name = f' class="language-{escape(language)}"' if language else ""
        return f"<pre><code{name}>{highlighted(node.text, language)}</code></pre>\n"

    def recipe(self, node: Node) -> str:
        code = self.code(Node("code", node.place, text=node.text, attrs={"language": "python"}))
        output = node.attrs["output"]
        printed = f'<pre class="output"><samp>{escape(output)}</samp></pre>' if output else ""
        return f'<div class="recipe">{code}{printed}</div>\n'

    def grid(self, node: Node) -> str:
        head, rows = self.write(node.children[0]), self.all(node.children[1:])
        body = f"<tbody>{rows}</tbody>" if rows else ""
        return f"<table><thead>{head}</thead>{body}</table>\n"

    def cell(self, node: Node) -> str:
        align = f' class="{node.attrs["align"]}"' if "align" in node.attrs else ""
        if "head" in node.attrs and node.children:
            return f'<th scope="col"{align}>{self.inner(node)}</th>'
        return f"<td{align}>{self.inner(node)}</td>"

    def equation(self, node: Node) -> str:
        number = f'<span class="number">({node.number})</span>' if node.number else ""
        return f'<div class="equation"{self.id_of(node)}>{self.math(node)}{number}</div>\n'

    def figure(self, node: Node) -> str:
        self._caption = node.child("caption")
        subject, self._caption = self.all(node.without("title", "caption")), None
        caption = self.captioned(node)
        parts = caption + subject if node.kind == "table" else subject + caption
        return f'<figure class="{node.kind}"{self.id_of(node)}>{parts}</figure>\n'

    table = figure

    def captioned(self, figure: Node) -> str:
        label = f'<span class="label">{self.label(figure)}{self.words["caption_end"]}</span> '
        title, caption = figure.child("title"), figure.child("caption")
        assert caption
        lead = f"<strong>{self.inner(title)}</strong> " if title else ""
        first, *rest = caption.children
        opening = self.inner(first) if first.kind == "paragraph" else self.write(first)
        return (
            f"<figcaption>{label * bool(figure.number)}{lead}{opening}{self.all(rest)}</figcaption>"
        )

    def label(self, node: Node) -> str:
        return escape(self.words[node.kind]) + (f"\u00a0{node.number}" if node.number else "")

    def header(self, node: Node) -> str:
        """A block's kind and number, then its title."""
        title = node.child("title")
        named = f' <span class="title">{self.inner(title)}</span>' if title else ""
        return f'<span class="label">{self.label(node)}</span>{named}'

    def block(self, node: Node) -> str:
        head, body = f'<p class="head">{self.header(node)}</p>', self.all(node.without("title"))
        return f'<div class="block {node.kind}"{self.id_of(node)}>{head}\n{body}</div>\n'


def course_setting(course: Course, name: str, code: str) -> str:
    """The course's title, subtitle, author or notice, as one language writes it."""
    parts = _setting_parts(course, name, code)
    return "".join(f"{words} ({address})" if address else words for words, address in parts)


def linked_setting(course: Course, name: str, code: str) -> Markup:
    """The same for a browser, with its links."""
    return Markup().join(
        Markup('<a href="{}">{}</a>').format(address, words) if address else words
        for words, address in _setting_parts(course, name, code)
    )


def _setting_parts(course: Course, name: str, code: str) -> list[tuple[str, str]]:
    """Runs of words, each with the address that it links to, if any."""
    wording, style = course.wording(getattr(course.settings, name), code), course.languages[code]
    first, *rest = SETTING_LINK.split(wording)
    parts = [(first, "")]
    for words, address, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [(words, address), (after, "")]
    return [(polish_text(words, style.typography), address) for words, address in parts]


def public_address(course: Course, path: str) -> str:
    """The full address of a page, if the course says where it is published."""
    return f"{course.settings.url.rstrip('/')}/{quote(path)}" if course.settings.url else ""


def unlinked(title: Node) -> Node:
    """A title to go inside a link, where it can hold no link or note of its own."""
    return title.rewrite(lambda one: {"footnote": (), "link": one.children}.get(one.kind, (one,)))


def margin_of(answer: Node, space: str = "\u00a0") -> str:
    """What follows a numeric answer that need not be exact."""
    return f"{space}±{space}{answer.attrs['margin']}" if float(answer.attrs["tolerance"]) else ""


def letters_of(count: int, words: dict[str, str]) -> list[str]:
    """What a quiz's choices are called: numbers, if the language has too few letters."""
    letters = words["choice_letters"]
    return [letters[i] if count <= len(letters) else str(i + 1) for i in range(count)]


def _title(node: Node) -> str:
    return f' title="{escape(node.attrs["title"])}"' if "title" in node.attrs else ""
