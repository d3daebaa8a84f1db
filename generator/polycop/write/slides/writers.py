"""Slides as HTML: the same markup for the browser and the printer, but for formulas and figures."""

from html import escape

from markupsafe import Markup

from polycop.document.tree import Node
from polycop.write.paper import PaperWriter
from polycop.write.slides.layout import Slide
from polycop.write.slides.ruler import is_picture
from polycop.write.web import WebWriter
from polycop.write.writer import Writer, margin_of

#: The pixels of a slide in one rem, the unit in which it scales.
REM = 16


class SlideWriter(Writer):
    _picture = 0.0

    def content(self, slide: Slide) -> Markup:
        self._picture = slide.picture
        return Markup(self.all(slide.nodes))

    def line(self, title: Node) -> Markup:
        return Markup(self.inner(title))

    def id_of(self, node: Node) -> str:
        """A block may be on several slides. Addresses name slides alone."""
        return ""

    def address(self, link: Node) -> str:
        return ""

    def footnote(self, node: Node) -> str:
        return ""

    def tag(self, node: Node) -> str:
        return f'<span class="tag">{self.text(node)}</span>' if node.text else ""

    def belief(self, node: Node) -> str:
        return f'<p class="belief">{self.inner(node)}</p>'

    def heading(self, node: Node) -> str:
        return f"<h3>{self.inner(node)}</h3>"

    def write(self, node: Node) -> str:
        html = super().write(node)
        if node.kind == "item" and "continued" in node.attrs:
            return html.replace("<li>", '<li class="continued">', 1)
        if is_picture(node):
            tag = "div" if node.kind == "plot" else "span"
            height = f"height:{self._picture / REM:g}rem"
            return f'<{tag} class="picture" style="{height}">{html}</{tag}>'
        return html

    def listing(self, node: Node) -> str:
        return super().listing(node).replace("<ul>", '<ul class="outline">', bool(node.classes))

    def code(self, node: Node) -> str:
        opening = '<pre class="output">' if "output" in node.classes else "<pre>"
        return Writer.code(self, node).replace("<pre>", opening, 1)

    def recipe(self, node: Node) -> str:
        return super().recipe(node).replace('"recipe"', '"recipe beside"', "beside" in node.classes)

    def formula(self, node: Node) -> str:
        return f'<div class="formula">{self.inner(node)}</div>'

    def equation(self, node: Node) -> str:
        return Writer.equation(self, node)

    def grid(self, node: Node) -> str:
        return Writer.grid(self, node)

    def block(self, node: Node) -> str:
        return Writer.block(self, node)

    proof = block

    def figure(self, node: Node) -> str:
        """The caption comes first: it says what to look for."""
        self._caption = caption = node.child("caption")
        title = node.child("title")
        words = f"<div><strong>{self.inner(title)}</strong></div>" if title else ""
        words += f'<div class="caption">{self.inner(caption)}</div>' if caption else ""
        subject, self._caption = self.all(node.without("title", "caption")), None
        return f'<figure class="{node.kind}">{words}{subject}</figure>'

    table = figure

    def alt_of(self, plot: Node) -> str:
        return super().alt_of(plot) or self.words["figure"]

    def quiz(self, node: Node) -> str:
        several = f' <span class="several">{escape(self.words["choose_several"])}</span>'
        head = self.header(node) + several * (node.attrs["type"] == "multiple")
        body = self.all(node.without("title"))
        return f'<div class="quiz"><p class="head">{head}</p>{body}</div>'

    def choice(self, node: Node) -> str:
        is_correct = "correct" in node.attrs
        verdict = escape(self.words["choice_right" if is_correct else "choice_wrong"])
        sign = f'<span class="verdict reveal" title="{verdict}">{"✓" if is_correct else "✗"}</span>'
        letter = f'<span class="letter">{escape(node.number)}</span>'
        return (
            f'<div class="choice{" correct" * is_correct}">{letter}{sign}{self.inner(node)}</div>'
        )

    def answer(self, node: Node) -> str:
        margin = escape(margin_of(node))
        return f'<p class="answer reveal"><strong>{self.text(node)}</strong>{margin}</p>'

    def explanation(self, node: Node) -> str:
        return f'<div class="explanation reveal">{self.inner(node)}</div>'


class ScreenWriter(SlideWriter, WebWriter):
    def notes_of(self, slide: Slide) -> Markup:
        self._picture = 300
        return Markup(self.all(slide.notes) if self.page.edition == "instructor" else "")

    def plot(self, node: Node) -> str:
        drawing = self.art.drawing(node)
        if drawing.explorer:
            rows = 2.6 * len(drawing.explorer.sliders) + 2.1 * len(drawing.explorer.readouts)
            size = min(22, self._picture / (1.9 * rows)) / REM
            own = f'class="explorer" style="--controls:{size:.2f}rem"'
            return super().plot(node).replace('class="explorer"', own, 1)
        return f'<img src="{self._svg(drawing.picture)}" alt="{escape(self.alt_of(node))}">'


class SheetWriter(SlideWriter, PaperWriter):
    def paragraph(self, node: Node) -> str:
        return Writer.paragraph(self, node)
