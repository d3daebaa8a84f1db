"""Tell whether a plot or labels.toml is at fault for a problem with a figure's words."""

import re

from msgspec import structs

from polycop.cache.reader import Reader, line_of
from polycop.diagnostics import Place, Problem
from polycop.document.language import Language
from polycop.pipeline.context import OutputContext
from polycop.read.load.labels import load_labels

_PLACEHOLDER = re.compile(r"\{\w+\}")


def blame(context: OutputContext, problem: Problem, topic: str, language: Language) -> Problem:
    """The problem, moved to labels.toml if its cause is there."""
    if problem.kind in ("missing label", "label value"):
        return _compare_languages(context, problem, topic, language)
    if problem.kind == "figure text":
        words = load_labels(context.reader, topic, language).words
        holders = [key for key, text in words.items() if problem.subject in text]
        if len(holders) == 1:
            return _moved(problem, _place(context.reader, topic, language, holders[0]))
    return problem


def _compare_languages(
    context: OutputContext, problem: Problem, topic: str, language: Language
) -> Problem:
    """The label is at fault if the plot would work with that of another language."""
    key, reader = problem.subject, context.reader
    texts = {
        other.code: load_labels(reader, topic, other).words.get(key)
        for other in context.course.languages.values()
    }
    own = texts.pop(language.code, None)
    others = [text for text in texts.values() if text is not None]
    if own is None and texts and not others:
        return structs.replace(problem, message=f"labels.toml has no label '{key}' in any language")
    needed = set(_PLACEHOLDER.findall(own or ""))
    if all(own is not None and needed <= set(_PLACEHOLDER.findall(text)) for text in others):
        return problem
    if own is not None:
        return _moved(problem, _place(reader, topic, language, key))
    hint = f'add {key} = "…" under [{language.code}], as in the other languages'
    return _moved(structs.replace(problem, hint=hint), _place(reader, topic, language, None))


def _moved(problem: Problem, place: Place) -> Problem:
    related = ((problem.place, "used here"),) if problem.place else ()
    return Problem(problem.message, place, problem.hint, related)


def _place(reader: Reader, topic: str, language: Language, key: str | None) -> Place:
    """The line of a label in one language. With no key, that of the language's header."""
    paths = [*filter(reader.exists, (f"figures/{topic}/labels.toml", "figures/labels.toml"))]
    code = re.escape(language.code)
    section = rf"""^[ \t]*\[ *["']?{code}["']? *\].*(?:\n(?![ \t]*\[).*)*"""
    for path in paths:
        text = reader.text(path)
        if not (table := re.search(section, text, re.MULTILINE)):
            continue
        start = text.count("\n", 0, table.start()) + 1
        if key is None:
            return Place(path, start)
        if (line := line_of(table[0], key)) > 1:
            return Place(path, start + line - 1)
    return Place(paths[0])
