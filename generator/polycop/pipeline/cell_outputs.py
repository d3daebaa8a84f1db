"""What a cell showed, as nodes."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import assert_never

from msgspec import structs

from polycop.cache.dependencies import digest
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem
from polycop.document import nodes
from polycop.document.art import FormulaRequest, PlotCall
from polycop.document.cells import Colouring, FrameCell
from polycop.document.nodes import Body, Cell, Node
from polycop.pipeline import tasks
from polycop.pipeline.attachments import CHECK
from polycop.pipeline.context import OutputContext
from polycop.read.expansion import Expansion
from polycop.read.output_frames import Rows, frame
from polycop.read.output_html import html_nodes
from polycop.read.parse.document import parse
from polycop.results import cells as results

#: In em. A wider formula would not fit on paper, and is shown as text.
MAX_FORMULA_WIDTH = 60
#: Writes out the macros of a body's formulas, and applies the language's typography.
Finish = Callable[[Body, Diagnostics], Body]


class Outputs:
    """Converts the outputs of one document's cells."""

    def __init__(self, context: OutputContext, finish: Finish) -> None:
        self._context, self._finish = context, finish

    def of(self, cell: Cell, outputs: Sequence[results.Output]) -> list[Node]:
        """Those that the cell's options let through."""
        options = cell.options
        made: list[Node] = []
        for output in outputs if options.shows_output else ():
            is_warning = isinstance(output, results.Printed) and output.kind in (
                "stderr",
                "warning",
            )
            if options.warning or not is_warning:
                made += self._nodes(output, cell)
        # One description alone is for all the figures.
        alts = chain(
            options.fig_alt, repeat(options.fig_alt[0] if len(options.fig_alt) == 1 else "")
        )

        def finished(node: Node) -> Sequence[Node]:
            if isinstance(node, nodes.OutputPlot):
                alt = next(alts)
                own = {"alt": alt or node.alt, "is_described": bool(alt), "width": options.width}
                return [structs.replace(node, **own)]
            if isinstance(node, nodes.OutputImage):
                alt, width = next(alts) or node.text, options.width or node.width
                return self._checked(
                    structs.replace(node, text=alt, is_described=bool(alt), width=width)
                )
            return [node]

        return [*Body(cell.place, (*made,)).rewrite(finished).children]

    def _checked(self, image: nodes.OutputImage) -> Sequence[Node]:
        """A picture that cannot be read is left out, with a warning."""
        try:
            checked = self._context.start(CHECK, (image.data, {}), "picture of a cell")()
        except Mistake as error:
            cause = error.problems[0].message
        else:
            if not checked.linked:
                data = checked.converted or image.data
                name = f"{digest(data)}/output{checked.suffix}"
                return [structs.replace(image, data=data, name=name)]
            cause = "needs other files"
        message = f"a picture that this cell shows {cause}, and is left out"
        hint = "have the cell show a PNG"
        self._context.diagnostics.add(Problem(message, image.place, hint, severity="warning"))
        return []

    def _nodes(self, output: results.Output, cell: Cell) -> Sequence[Node]:
        place, is_asis = cell.place, cell.options.output == "asis"
        match output:
            case results.Printed() if is_asis and output.kind == "stdout":
                return self._markdown(output.text, place, is_authored=True)
            case results.Printed():
                spans = tuple(Colouring(*structs.astuple(one)) for one in output.spans)
                return [nodes.Printed(place, output.text, kind=output.kind, colours=spans)]
            case results.Table():
                head, body = _rows(output.head), _rows(output.body)
                return [*frame(place, head, body, output.caption, output.shape)]
            case results.Figure():
                call = PlotCall("", (digest(output.drawing).encode(),), b"")
                return [nodes.OutputPlot(place, call, output.description, output.drawing)]
            case results.Image():
                width = f"{output.width}px" if output.width else ""
                return [nodes.OutputImage(place, output.description, output.data, width=width)]
            case results.Html():
                shown = html_nodes(output.html, place)
                return _displayed(shown or _plain(output.text, place), place)
            case results.Markdown():
                blocks = self._markdown(output.text, place, is_authored=is_asis)
                return blocks if is_asis else _displayed(blocks, place)
            case results.Latex():
                formula = Body(place, (nodes.Equation(place, output.tex, output.tex),))
                return _displayed(
                    self._typeset(formula) or _plain(output.text or output.tex, place), place
                )
            case results.Omitted():
                return [nodes.Omitted(place, output.subject, output.kind)]
            case _:
                assert_never(output)

    def _markdown(self, text: str, place: Place, is_authored: bool) -> Sequence[Node]:
        """What cannot be read or typeset is shown as it was printed."""
        found = Diagnostics()
        with found.catching():
            body = parse(Expansion.literal(text, place), self._context.course.blocks, found)
            body = body.rewrite(lambda node: _harmless(node, is_authored))
        if found.errors and is_authored:
            self._context.diagnostics.extend(found.errors)
        return (not found.errors and self._typeset(body)) or _plain(text, place)

    def _typeset(self, body: Body) -> Sequence[Node]:
        """Nothing if one of its formulas cannot be shown in every format."""
        found = Diagnostics()
        body = self._finish(body, found)
        requests = (
            FormulaRequest(one.tex, isinstance(one, nodes.Equation))
            for one in body.find(nodes.Math)
        )
        waits = [self._context.start(tasks.TYPESET, one, "formula of a cell") for one in requests]
        try:
            fits = all(wait().width <= MAX_FORMULA_WIDTH for wait in waits)
        except Mistake:
            return ()
        return body.children if fits and not found.errors else ()


def _plain(text: str, place: Place) -> list[Node]:
    return [nodes.Printed(place, text.strip("\n"), kind="value")] if text.strip() else []


def _rows(rows: Sequence[Sequence[results.TableCell]]) -> Rows:
    return [
        [
            (
                FrameCell(one.text, one.is_header, "", one.colour, one.background, one.is_bold),
                one.rows,
                one.columns,
            )
            for one in row
        ]
        for row in rows
    ]


def _displayed(blocks: Sequence[Node], place: Place) -> list[Node]:
    """Running text gets a frame, which sets it apart from the lesson's own."""
    made: list[Node] = []
    for node in blocks:
        if isinstance(node, nodes.Printed | nodes.Frame | nodes.OutputImage | nodes.Omitted):
            made.append(node)
        elif made and isinstance(made[-1], nodes.Display):
            made[-1] = made[-1].with_children([*made[-1].children, node])
        else:
            made.append(nodes.Display(place, (node,)))
    return made


def _harmless(node: Node, is_authored: bool) -> Sequence[Node]:
    """Computed Markdown runs no cell and keeps no tag. Only `asis` may refer, or open a section."""
    place = node.place
    match node:
        case nodes.RawBlock():
            return html_nodes(node.text, place)
        case nodes.RawInline():
            return [nodes.LineBreak(place)] if node.text.lower().startswith("<br") else []
        case Cell():
            return [node.source]
        case _ if is_authored:
            return [node]
        case nodes.Reference():
            return [nodes.Text(place, f"@{node.text}")]
        case nodes.Citations():
            return [nodes.Text(place, f"[{node.text}]")]
        case nodes.Link() if not node.href.startswith(("https://", "http://", "mailto:")):
            return node.children
        case nodes.Heading():
            return [nodes.Paragraph(place, (nodes.Strong(place, node.children),))]
    return [node]
