"""The tree as HTML, but for what each medium does in its own way."""

from abc import abstractmethod
from html import escape

from markupsafe import Markup

from polycop.document.blocks import BlockKind
from polycop.document.destinations import CitationTarget, LessonTarget, TermTarget
from polycop.document.grid import header_count, row_groups
from polycop.document.layout import colour_style
from polycop.document.nodes import (
    Addressed,
    Block,
    Caption,
    Cell,
    Choice,
    Code,
    Columns,
    Container,
    Display,
    Division,
    Embed,
    Emphasis,
    Equation,
    Figure,
    Footnote,
    Frame,
    GlossaryEntry,
    Heading,
    Image,
    InlineCode,
    InlineMath,
    LineBreak,
    Link,
    List,
    ListItem,
    Math,
    Node,
    Omitted,
    OutputImage,
    OutputPlot,
    Paragraph,
    Printed,
    Quote,
    RawBlock,
    RawInline,
    Rule,
    Strong,
    Table,
    TableCell,
    Tabs,
    Title,
)
from polycop.document.pictures import Logo
from polycop.write import frames, outputs, raw_html
from polycop.write.code import highlighted
from polycop.write.layout import image_style, percent, spans
from polycop.write.writer import Writer

#: Parts of a figure with a smaller share of its width go two to a row on a phone.
NARROW = 0.3
_LINK_CLASSES = {LessonTarget: "reference", TermTarget: "term", CitationTarget: "citation"}


class HtmlWriter(Writer):
    """The base of the writers for pages, paper, slides and Moodle.

    A subclass writes formulas, plots, footnotes and quizzes. To style an element of this class's,
    it overrides `attributes` or `classes`.
    """

    @abstractmethod
    def formula(self, node: Math) -> str:
        """Inline or displayed, without its number."""

    def attributes(self, node: Heading | List | ListItem | Table | Code | Figure) -> str:
        """Further attributes for this node's element, or a figure's caption, each after a space."""
        return ""

    def classes(self, node: Figure | Cell | Printed) -> str:
        """Further classes for this node's element, each after a space."""
        return ""

    def id_of(self, node: Node) -> str:
        return f' id="{escape(self.anchor(node.id))}"' if node.id else ""

    def write(self, node: Node) -> str:
        written = super().write(node)
        return self.shown(written, node) if isinstance(node, OutputPlot) else written

    def text(self, words: str) -> str:
        return escape(words, quote=False)

    def inline_math(self, node: InlineMath) -> str:
        return self.formula(node)

    def emphasis(self, node: Emphasis) -> str:
        return f"<em>{self.inner(node)}</em>"

    def strong(self, node: Strong) -> str:
        return f"<strong>{self.inner(node)}</strong>"

    def inline_code(self, node: InlineCode) -> str:
        return f"<code>{self.text(node.text)}</code>"

    def line_break(self, node: LineBreak) -> str:
        return "<br>\n"

    def link(self, node: Link) -> str:
        address = self.address(node)
        if not address and node.destination:
            return self.inner(node)
        role = _LINK_CLASSES.get(type(node.destination)) if node.destination else None
        opening = f'<a class="{role}"' if role else "<a"
        return f'{opening} href="{escape(address)}"{_title(node)}>{self.inner(node)}</a>'

    def image(self, node: Image) -> str:
        return image_element(node, self, image_style(node))

    def logo(self) -> Markup:
        """The course's logo, for the templates. Empty if it has none."""
        if not self.page.logo:
            return Markup()
        address, words = self.logo_address(self.page.logo), self.page.language.words
        return Markup('<img class="logo" src="{}" alt="{}">').format(address, words["logo"])

    def logo_address(self, logo: Logo) -> str:
        return self.page_address(logo.path)

    def raw_html(self, node: RawBlock | RawInline | Embed) -> str:
        return raw_html.written(node, self)

    def paragraph(self, node: Paragraph) -> str:
        return self.inner(node) if node.is_tight else f"<p>{self.inner(node)}</p>\n"

    def heading(self, node: Heading) -> str:
        number = f'<span class="number">{node.number}</span> ' if node.number else ""
        opening = f"<h{node.level}{self.id_of(node)}{self.attributes(node)}>"
        return f"{opening}{number}{self.inner(node)}</h{node.level}>\n"

    def quote(self, node: Quote) -> str:
        return f"<blockquote>{self.inner(node)}</blockquote>"

    def rule(self, node: Rule) -> str:
        return "<hr>\n"

    def item_list(self, node: List) -> str:
        items = "".join(f"<li{self.attributes(one)}>{self.inner(one)}</li>" for one in node.items)
        attributes = self.attributes(node) + (f' class="{node.marker}"' if node.marker else "")
        if node.start is None:
            return f"<ul{attributes}>{items}</ul>\n"
        start = "" if node.start == 1 else f' start="{node.start}"'
        return f"<ol{attributes}{start}>{items}</ol>\n"

    def code(self, node: Code) -> str:
        name = f' class="language-{escape(node.language)}"' if node.language else ""
        return f"<pre{self.attributes(node)}><code{name}>{self.highlight(node)}</code></pre>\n"

    def highlight(self, node: Code) -> str:
        return highlighted(node.text, node.language)

    def code_cell(self, node: Cell) -> str:
        if not node.children and not node.id:
            return ""
        code = self.code(node.code) if node.code else ""
        if code and node.options.code_fold != "false":
            title = node.child(Title)
            summary = self.inner(title) if title else self.text(self.words["cell_code"])
            code = self.folded(code, summary, node.options.code_fold == "show")
        # Courses' own stylesheets may select .recipe.
        classes = "cell" + " recipe" * bool(node.recipe) + " bare" * (not code) + self.classes(node)
        return f'<div class="{classes}"{self.id_of(node)}>{code}{self.all(node.outputs)}</div>\n'

    def folded(self, code: str, summary: str, is_open: bool) -> str:
        """A cell's code, where readers can unfold it."""
        return (
            f'<details class="fold"{" open" * is_open}><summary>{summary}</summary>{code}</details>'
        )

    def printed(self, node: Printed) -> str:
        classes = outputs.printed_classes(node) + self.classes(node)
        return f'<pre class="{classes}"><samp>{outputs.coloured(node)}</samp></pre>'

    def frame(self, node: Frame) -> str:
        shape = outputs.shape_of(node, self.words)
        below = f'<p class="shape">{escape(shape)}</p>' if shape else ""
        return f'<div class="output frame">{self.frame_tables(node)}{below}</div>\n'

    def frame_tables(self, node: Frame) -> str:
        return frames.table_html(node, self.text)

    def output_image(self, node: OutputImage) -> str:
        address, alt = escape(self.file_address(node.name)), escape(self.described(node.text))
        return self.shown(f'<img src="{address}" alt="{alt}">', node)

    def shown(self, picture: str, node: OutputImage | OutputPlot) -> str:
        """A cell's picture, at the width that was asked for."""
        sized = f' sized" style="width:{node.width}' if node.width else ""
        return f'<div class="shown{sized}">{picture}</div>\n'

    def display(self, node: Display) -> str:
        return f'<div class="output display">{self.inner(node)}</div>\n'

    def omitted(self, node: Omitted) -> str:
        return f'<p class="output omitted">{self.text(outputs.omission(node, self.words))}</p>\n'

    def table(self, node: Table) -> str:
        count, rows = header_count(node), node.rows
        # Rows that share a cell stay together, and a rule parts them from the others.
        classes: dict[int, str] = {}
        for group in row_groups(node):
            if len(group) > 1 and group.start >= count:
                classes |= dict.fromkeys(group, "joined") | {group.stop: "ruled"}
                classes[group.start] = "ruled" if group.start > count else ""
        lines = [
            (f'<tr class="{classes[rank]}">' if classes.get(rank) else "<tr>")
            + "".join(self.cell(cell, "col" if rank < count else "row") for cell in row.cells)
            + "</tr>"
            for rank, row in enumerate(rows)
        ]
        head = f"<thead>{''.join(lines[:count])}</thead>" if count else ""
        body = f"<tbody>{''.join(lines[count:])}</tbody>" if lines[count:] else ""
        return f"<table{self.attributes(node)}>{head}{body}</table>\n"

    def cell(self, node: TableCell, scope: str) -> str:
        """`scope` is what it would be the header of."""
        attributes = spans(node) + (f' class="{node.alignment}"' if node.alignment else "")
        if node.is_header and node.children:
            return f'<th scope="{scope}"{attributes}>{self.inner(node)}</th>'
        return f"<td{attributes}>{self.inner(node)}</td>"

    def columns(self, node: Columns) -> str:
        total = sum(one.share for one in node.columns)
        columns = "".join(
            f'<div class="column{" narrow" if one.share < NARROW else ""}"{self.id_of(one)}'
            f' style="width:{percent(one.share / total)}">{self.inner(one)}</div>'
            for one in node.columns
        )
        inner = f'<div style="width:{percent(total)}">{columns}</div>'
        return f'<div class="row"{self.id_of(node)}>{inner}</div>\n'

    def tabs(self, node: Tabs) -> str:
        """All of them, each under its title."""
        tabs = "".join(
            f'<div class="tab"{self.id_of(tab)}><p class="head">{self.inner(tab.title)}</p>'
            f"{self.all(tab.content)}</div>"
            for tab in node.tabs
        )
        return f'<div class="tabs"{self.id_of(node)}>{tabs}</div>\n'

    def division(self, node: Division) -> str:
        classes = " ".join(filter(None, [node.role, node.colour and "coloured"]))
        style = f' style="{colour_style(node.colour)}"' if node.colour else ""
        return f'<div class="{classes}"{self.id_of(node)}{style}>{self.inner(node)}</div>\n'

    def equation(self, node: Equation) -> str:
        classes, number = "equation", ""
        if node.lines:
            classes, number = "equation by-line", self.line_numbers(node)
        elif node.number:
            number = f'<span class="number">({self.text(node.number)})</span>'
        return f'<div class="{classes}"{self.id_of(node)}>{self.formula(node)}{number}</div>\n'

    def line_numbers(self, node: Equation) -> str:
        """Each at the height of its line, however the formula is scaled."""
        baselines = self.art.formula(node).baselines
        # On a screen, each line's MathML says its number.
        hidden = ' aria-hidden="true"' if self.is_online else ""
        return "".join(
            f'<span class="number"{self.id_of(line)} style="top:{baselines[line.row]:.1%}"{hidden}>'
            f"({self.text(line.number)})</span>"
            for line in node.lines
        )

    def figure(self, node: Figure) -> str:
        subjects, caption = self.subjects(node), self._figcaption(node)
        parts = caption + subjects if node.kind.like == "table" else subjects + caption
        classes = kind_classes(node.kind) + self.classes(node)
        classes += " subfigure" if node.letter else "" if node.number else " unlabelled"
        style = f"width:{node.width};max-width:100%;margin-left:auto;margin-right:auto"
        sized = f' style="{style}"' if node.width else ""
        return f'<figure class="{classes}"{self.id_of(node)}{sized}>{parts}</figure>\n'

    def _figcaption(self, figure: Figure) -> str:
        assert figure.caption
        label = self.caption_label(figure)
        opening = f'<span class="label">{label}</span> ' if label else ""
        if figure.title:
            opening += f"<strong>{self.inner(figure.title)}</strong> "
        words = opening + self.run_in(figure.caption)
        return f"<figcaption{self.attributes(figure)}>{words}</figcaption>" if words else ""

    def run_in(self, node: Caption | Footnote) -> str:
        """A node's blocks, with its first paragraph as bare inlines, to follow a label."""
        if not node.children or not isinstance(first := node.children[0], Paragraph):
            return self.inner(node)
        return self.inner(first) + self.all(node.children[1:])

    def header(self, node: Container) -> str:
        """A block's kind and number, then its title."""
        label, title = self.label(node), self.inner(node.title) if node.title else ""
        if node.kind.like == "proof" and title.startswith(f"{label} "):
            # As in LaTeX, "Proof of the lemma" replaces "Proof".
            label, title = title, ""
        named = f' <span class="title">{title}</span>' if title else ""
        return f'<span class="label">{label}</span>{named}'

    def block(self, node: Block) -> str:
        head, body = f'<p class="head">{self.header(node)}</p>', self.all(node.content)
        return (
            f'<div class="block {kind_classes(node.kind)}"{self.id_of(node)}>{head}\n{body}</div>\n'
        )

    def glossary_entry(self, node: GlossaryEntry) -> str:
        translations = self.translations(node)
        return (
            f'<div{self.id_of(node)} lang="{node.language}"><dt>{self.inner(node.term)}</dt><dd>'
            f"{self.write(node.definition)}{self.taught_in(node)}"
            f'<p class="translations">{translations}</p></dd></div>\n'
        )

    def taught_in(self, entry: GlossaryEntry) -> str:
        links, language = " · ".join(map(self.write, entry.taught_in)), self.page.language
        words = escape(language.words["glossary_see"]).replace("{places}", links)
        return f'<p class="taught" lang="{language.code}">{words}</p>' if links else ""

    def translations(self, entry: GlossaryEntry) -> str:
        terms = entry.translations
        return " · ".join(f'<span lang="{one.language}">{self.inner(one)}</span>' for one in terms)


def kind_classes(kind: BlockKind) -> str:
    """A declared kind has the class of the one that it is like, and one of its own."""
    return kind.like if kind.name == kind.like else f"{kind.like} block-{kind.name}"


def choice_classes(choice: Choice) -> str:
    return "choice correct" if choice.is_correct else "choice"


def image_element(node: Image, writer: Writer, size: str) -> str:
    alt = escape(writer.art.text(node))
    return f'<img src="{escape(writer.address(node))}" alt="{alt}"{_title(node)}{size}>'


def _title(node: Addressed) -> str:
    return f' title="{escape(node.title)}"' if node.title else ""
