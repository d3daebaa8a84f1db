"""Typeset the formulas, draw the plots and read the images that some nodes show."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec import msgpack, structs

from polycop.diagnostics import Mistake, Problem
from polycop.document.art import Drawing, DrawRequest, Formula, FormulaRequest, PlotCall
from polycop.document.language import Language
from polycop.document.nodes import Equation, Math, Node, Plot
from polycop.document.page import Art
from polycop.document.tree import is_like
from polycop.pipeline import tasks
from polycop.pipeline.attachments import attach
from polycop.pipeline.context import OutputContext
from polycop.pipeline.slider_runs import Results, start_sliders
from polycop.read.load.labels import load_labels


def make_art(
    context: OutputContext,
    roots: Iterable[Node],
    language: Language,
    macros: tuple[str, ...],
    narrow: bool,
) -> Art:
    """Everything is started before anything is waited for, so that all cores have work."""
    nodes = [node for root in roots for node in root.walk()]
    art = Art()
    plots = [(node, _start_sliders(context, node.call)) for node in nodes if isinstance(node, Plot)]
    formulas = [(n, (n.tex, isinstance(n, Equation))) for n in nodes if isinstance(n, Math)]
    typeset = {
        key: _typeset(context, *key, macros, language)
        for key in dict.fromkeys(key for _, key in formulas)
    }
    drawn = [
        (
            plot,
            context.attempt(
                plot.place, partial(_draw, context, plot.call, runs, language, art, narrow)
            ),
        )
        for plot, runs in plots
    ]
    for node, key in formulas:
        if key not in art.formulas and (formula := context.attempt(node.place, typeset[key])):
            art.formulas[key] = formula
    for plot, wait in drawn:
        if wait and (drawing := context.attempt(plot.place, wait)):
            art.drawings[msgpack.encode(plot.call)] = drawing
    attach(context, nodes, art)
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
            # The names only improve a hint, and would keep lessons from sharing their formulas.
            return context.start(tasks.TYPESET, structs.replace(request, macros=macros), label)()

    return formula


def _start_sliders(context: OutputContext, call: PlotCall) -> Callable[[], Results]:
    return start_sliders(context, call.exploration) if call.exploration else lambda: ((), ())


def _draw(
    context: OutputContext,
    call: PlotCall,
    sliders: Callable[[], Results],
    language: Language,
    art: Art,
    narrow: bool,
) -> Callable[[], Drawing]:
    topic, _, function = call.name.partition(".")
    labels = load_labels(context.reader, topic, language)
    art.alts[call.name] = labels.alts.get(function, "")
    positions, printed = sliders()
    request = DrawRequest(
        call, language.code, language.typography, labels.words, positions, printed, narrow
    )
    return context.start(tasks.DRAW, request, f"plot {call.name} ({language.code})")


def _require_alts(context: OutputContext, nodes: list[Node], art: Art, language: Language) -> None:
    """A caption can stand in for a text alternative. A bare plot has none."""
    captioned = {id(child) for node in nodes if is_like(node, "figure") for child in node.children}
    for node in nodes:
        if isinstance(node, Plot) and id(node) not in captioned and not art.alt(node):
            hint = f'add alt="…", or describe it under [{language.code}.alt] in labels.toml'
            context.diagnostics.add(Problem("this plot has no text alternative", node.place, hint))
