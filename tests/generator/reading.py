"""Expand and parse a lesson in this process, with no worker and no typesetting."""

from polycop.diagnostics import Mistake, merged
from polycop.document.nodes import Math
from polycop.document.tree import plain_text
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext


def read(project, body, language="en", edition="instructor"):
    """The linked body, or None, and the problems."""
    project.settings(languages=[language])
    project.lesson(body, language)
    context = OutputContext(project.session())
    try:
        tree = documents.linked(context, context.course.lessons["one"], language, edition).body
    except Mistake as error:
        return None, merged([*context.diagnostics, *error.problems])
    warnings = [one for one in project.warnings if str(one.place).startswith("content/")]
    return tree, merged([*context.diagnostics, *warnings])


def tree(project, body, **options):
    parsed, problems = read(project, body, **options)
    assert problems == []
    return parsed


def text(project, body, **options):
    return plain_text(tree(project, body, **options))


def found(parsed, *types):
    return [node for node in parsed.walk() if isinstance(node, types)]


def formulas(project, body, **options):
    return [node.tex for node in found(tree(project, body, **options), Math)]


def fault(project, body, **options):
    """The one problem, as "line: message (hint)". The body starts on line 4."""
    (problem,) = read(project, body, **options)[1]
    assert problem.hint
    return f"{problem.place.line}: {problem.message} ({problem.hint})"
