"""Slides as HTML: the same markup for the browser and the printer, but for formulas and figures."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from polycop.document.destinations import AnchorTarget
from polycop.document.nodes import (
    Cell,
    Choice,
    Code,
    Equation,
    Explanation,
    Figure,
    Footnote,
    Heading,
    InlineCode,
    List,
    ListItem,
    Math,
    Node,
    NumericAnswer,
    OutputImage,
    OutputPlot,
    Plot,
    Printed,
    Quiz,
    Table,
)
from polycop.document.page import Page
from polycop.document.pictures import Logo
from polycop.document.tree import is_like
from polycop.write import quizzes
from polycop.write.html_writer import HtmlWriter, choice_classes, kind_classes
from polycop.write.paper import PaperWriter
from polycop.write.print_assets import PrintAssets
from polycop.write.slides.layout import Slide
from polycop.write.slides.metrics import is_picture
from polycop.write.slides.nodes import (
    Belief,
    ContinuedItem,
    Outline,
    Passage,
    Question,
    SideBySide,
    Step,
    StepItem,
    Tag,
)
from polycop.write.theme import Theme
from polycop.write.web import WebWriter

#: The pixels of a slide in one rem, the unit in which it scales.
REM = 16
#: In pixels: the height of a picture in the notes.
_NOTES_PICTURE = 300


class SlideWriter(HtmlWriter):
    """Writes a deck. It leaves formulas and files to the writer of a page or of a handout."""

    def __init__(self, medium: WebWriter | PaperWriter) -> None:
        super().__init__(medium.page)
        self.is_online = medium.is_online
        self._medium = medium
        #: In pixels: the height of each picture of the slide being written.
        self._picture = 0.0
        self._step = 0

    def content(self, slide: Slide, step: int | None = None) -> Markup:
        """As it stands at one step, which is by default the last."""
        self._picture, self._step = slide.picture, slide.steps if step is None else step
        return Markup(self.all(slide.nodes))

    def line(self, title: Node) -> Markup:
        return Markup(self.inner(title))

    def write(self, node: Node) -> str:
        """The parts of a quiz are written one by one, since a slide may hold only some."""
        match node:
            case Tag():
                return f'<span class="tag">{self.text(node.text)}</span>' if node.text else ""
            case Belief():
                return f'<p class="belief">{self.inner(node)}</p>'
            case Passage():
                return f'<div class="passage">{self.inner(node)}</div>'
            case Step() | Question():
                return f"<div{self._stepped(node)}>{self.inner(node)}</div>"
            case Choice():
                return self._choice(node)
            case NumericAnswer():
                number, margin = self.text(node.text), escape(quizzes.margin_of(node))
                return f'<p class="answer reveal"><strong>{number}</strong>{margin}</p>'
            case Explanation():
                return f'<div class="explanation reveal">{self.inner(node)}</div>'
        if not is_picture(node):
            return super().write(node)
        tag = "div" if isinstance(node, Plot | OutputImage) else "span"
        height = f"height:{self._picture / REM:g}rem"
        return f'<{tag} class="picture" style="{height}">{super().write(node)}</{tag}>'

    def attributes(self, node: Heading | List | ListItem | Table | Code | Figure) -> str:
        match node:
            case ContinuedItem():
                return ' class="continued"'
            case StepItem():
                return self._stepped(node)
            case Outline():
                return ' class="outline"'
            case List():
                return self._medium.attributes(node)
        return ""

    def classes(self, node: Figure | Cell | Printed) -> str:
        return " beside" if isinstance(node, SideBySide) else ""

    def id_of(self, node: Node) -> str:
        """A block may be on several slides. Addresses name slides alone."""
        return ""

    def anchor_address(self, target: AnchorTarget) -> str:
        return ""

    def page_address(self, path: str) -> str:
        return self._medium.page_address(path)

    def logo_address(self, logo: Logo) -> str:
        return self._medium.logo_address(logo)

    def file_address(self, path: str) -> str:
        return self._medium.file_address(path)

    def text(self, words: str) -> str:
        return self._medium.text(words)

    def inline_code(self, node: InlineCode) -> str:
        return self._medium.inline_code(node)

    def formula(self, node: Math) -> str:
        return self._medium.formula(node)

    def footnote(self, node: Footnote) -> str:
        return ""

    def equation(self, node: Equation) -> str:
        written = super().equation(node)
        return written if node.number or node.lines else f'<div class="unnumbered">{written}</div>'

    def heading(self, node: Heading) -> str:
        return f"<h3>{self.inner(node)}</h3>"

    def figure(self, node: Figure) -> str:
        """The caption comes first: it says what to look for."""
        words = f"<div><strong>{self.inner(node.title)}</strong></div>" if node.title else ""
        if node.caption:
            words += f'<div class="caption">{self.inner(node.caption)}</div>'
        classes, subjects = kind_classes(node.kind), self.subjects(node)
        if node.letter and node.kind.like == "figure":
            return f'<figure class="{classes} subfigure">{subjects}{words}</figure>'
        return f'<figure class="{classes}">{words}{subjects}</figure>'

    def folded(self, code: str, summary: str, is_open: bool) -> str:
        return code

    def shown(self, picture: str, node: OutputImage | OutputPlot) -> str:
        return picture

    def quiz(self, node: Quiz) -> str:
        head = self.header(node)
        if several := quizzes.instruction(node, self.words):
            head += f' <span class="several">{escape(several)}</span>'
        body = self.all(node.content)
        return f'<div class="{kind_classes(node.kind)}"><p class="head">{head}</p>{body}</div>'

    def _stepped(self, node: Step | StepItem | Question) -> str:
        is_due = node.rank <= self._step
        if isinstance(node, Question):
            classes = "asks answered" if is_due else "asks unanswered"
        else:
            classes = "step" if is_due else "step waiting"
        return f' class="{classes}" data-step="{node.rank}"'

    def _choice(self, node: Choice) -> str:
        verdict, sign = escape(quizzes.verdict(node, self.words)), "✓" if node.is_correct else "✗"
        return (
            f'<div class="{choice_classes(node)}"><span class="letter">{escape(node.letter)}</span>'
            f'<span class="verdict reveal" title="{verdict}">{sign}</span>{self.inner(node)}</div>'
        )


class ScreenSlideWriter(SlideWriter):
    """The deck that opens in a browser."""

    def __init__(self, page: Page, theme: Theme) -> None:
        self.web = WebWriter(page, theme)
        super().__init__(self.web)

    def url(self, path: str) -> str:
        return self.web.url(path)

    def all(self, parts: Iterable[Node]) -> str:
        return super().all(self.web.tied(parts))

    def notes_of(self, slide: Slide) -> Markup:
        self._picture = _NOTES_PICTURE
        parts = (
            one.content if is_like(one, "instructor") and not one.title else (one,)
            for one in slide.notes
        )
        return Markup(self.all(node for part in parts for node in part))

    def plot(self, node: Plot) -> str:
        drawing, alt = self.art.drawing(node), self.alt_of(node)
        if not drawing.explorer:
            return f'<img src="{self.web.picture_address(drawing.picture)}" alt="{escape(alt)}">'
        rows = 2.6 * len(drawing.explorer.sliders) + 2.1 * len(drawing.explorer.readouts)
        size = min(22, self._picture / (1.9 * rows)) / REM
        return self.web.explorer(node, alt, f"--controls:{size:.2f}rem")


class PrintedSlideWriter(SlideWriter):
    """The deck's PDF."""

    def __init__(self, page: Page, assets: PrintAssets) -> None:
        self.paper = PaperWriter(page, assets)
        super().__init__(self.paper)

    def names(self, title: Node, number: str = "") -> Markup:
        return self.paper.names(title, number)

    def plot(self, node: Plot) -> str:
        return self.paper.picture(node, self.alt_of(node))
