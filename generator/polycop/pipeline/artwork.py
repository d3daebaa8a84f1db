"""Typeset the formulas, draw the plots and read the images that some nodes show."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec import msgpack, structs

from polycop.diagnostics import Mistake, Problem
from polycop.document.art import Drawing, DrawRequest, Formula, FormulaRequest, PlotCall
from polycop.document.faulty_tex import as_typed, with_command_named
from polycop.document.language import Language
from polycop.document.nodes import Equation, Math, Node, OutputImage, OutputPlot, Plot
from polycop.document.page import Art
from polycop.document.tree import is_like
from polycop.pipeline import tasks
from polycop.pipeline.attachments import attachments
from polycop.pipeline.context import OutputContext
from polycop.pipeline.label_problems import blame
from polycop.pipeline.slider_runs import Results, start_sliders
from polycop.read.load.labels import load_labels

_MAX_UNKNOWN = 20


def make_art(
    context: OutputContext,
    roots: Iterable[Node],
    language: Language,
    macros: tuple[str, ...],
    narrow: bool,
) -> Art:
    """Everything is started before anything is waited for, so that all cores have work."""
    nodes = [node for root in roots for node in root.walk()]
    alts: dict[str, str] = {}
    plots = [(node, _start_sliders(context, node.call)) for node in nodes if type(node) is Plot]
    formulas = [(n, (n.tex, isinstance(n, Equation))) for n in nodes if isinstance(n, Math)]
    typeset = {
        key: _typeset(context, *key, macros, language)
        for key in dict.fromkeys(key for _, key in formulas)
    }
    drawn = [
        (
            plot,
            context.attempt(
                plot.place, partial(_draw, context, plot.call, runs, language, alts, narrow)
            ),
        )
        for plot, runs in plots
    ]
    rendered: dict[tuple[str, bool], Formula] = {}
    for node, key in formulas:
        wait = typeset[key]
        if node.place.in_notebook:
            wait = partial(_as_far_as_possible, context, node, wait, language)
        if key not in rendered and (formula := context.attempt(node.place, wait)):
            rendered[key] = formula
    drawings = {
        msgpack.encode(plot.call): drawing
        for plot, wait in drawn
        if wait and (drawing := context.attempt(plot.place, wait))
    }
    files, pictures = attachments(context, nodes)
    for output in nodes:
        if isinstance(output, OutputPlot):
            drawings[msgpack.encode(output.call)] = msgpack.decode(output.drawing, type=Drawing)
        elif isinstance(output, OutputImage):
            files[output.name] = output.data
    art = Art(rendered, drawings, alts, files, pictures)
    _require_alts(context, nodes, art, language)
    return art


def _typeset(
    context: OutputContext, tex: str, display: bool, macros: tuple[str, ...], language: Language
) -> Callable[[], Formula]:
    request = FormulaRequest(tex, display, "" if tex.isascii() else language.code)
    label = f"formula ${' '.join(tex.split())[:60]}$"
    wait = context.start(tasks.TYPESET, request, label)

    def formula() -> Formula:
        try:
            return wait()
        except Mistake:
            # Try again with the macros' names, which improve the hint. A first request has none,
            # so that lessons share its cached result.
            return context.start(tasks.TYPESET, structs.replace(request, macros=macros), label)()

    return formula


def _as_far_as_possible(
    context: OutputContext, node: Math, wait: Callable[[], Formula], language: Language
) -> Formula:
    """Like Jupyter, show an unknown command by its name, and a broken formula as it was typed."""
    tex = node.tex
    for _ in range(_MAX_UNKNOWN):
        try:
            return wait()
        except Mistake as error:
            if error.problems[0].is_environmental:
                raise
            context.diagnostics.extend(one.at(node.place).eased() for one in error.problems)
            named = with_command_named(tex, error.problems[0].subject)
        if named == tex:
            break
        tex = named
        wait = _typeset(context, tex, isinstance(node, Equation), (), language)
    return _typeset(context, as_typed(node.tex), isinstance(node, Equation), (), language)()


def _start_sliders(context: OutputContext, call: PlotCall) -> Callable[[], Results]:
    return start_sliders(context, call.exploration) if call.exploration else lambda: ((), ())


def _draw(
    context: OutputContext,
    call: PlotCall,
    sliders: Callable[[], Results],
    language: Language,
    alts: dict[str, str],
    narrow: bool,
) -> Callable[[], Drawing]:
    """Start a drawing, and add its text alternative to `alts`."""
    topic, _, function = call.name.partition(".")
    labels = load_labels(context.reader, topic, language)
    alts[call.name] = labels.alts.get(function, "")
    positions, printed = sliders()
    request = DrawRequest(
        call, language.code, language.typography, labels.words, positions, printed, narrow
    )
    wait = context.start(tasks.DRAW, request, f"plot {call.name} ({language.code})")

    def drawing() -> Drawing:
        try:
            return wait()
        except Mistake as error:
            raise Mistake(*(blame(context, p, topic, language) for p in error.problems)) from None

    return drawing


def _require_alts(context: OutputContext, nodes: list[Node], art: Art, language: Language) -> None:
    """A caption can stand in for a text alternative. A bare plot has none."""
    captioned = {id(child) for node in nodes if is_like(node, "figure") for child in node.children}
    for node in nodes:
        if type(node) is Plot and id(node) not in captioned and not art.alt(node):
            hint = f'add alt="…", or describe it under [{language.code}.alt] in labels.toml'
            context.diagnostics.add(Problem("this plot has no text alternative", node.place, hint))
