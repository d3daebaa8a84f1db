"""Make a `Starter` of each listing that students complete, with all that running it takes."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec import structs

from polycop.cache.dependencies import digest
from polycop.diagnostics import Place, Problem
from polycop.document.course import Version
from polycop.document.exercises import is_python, starters
from polycop.document.nodes import Block, Body, Cell, Code, Node, Starter
from polycop.document.tree import is_like
from polycop.document.visibility import CANDIDATE, visible_to
from polycop.engines.python.names import Names
from polycop.locks import PARSER_LOCK
from polycop.pipeline.context import OutputContext
from polycop.pipeline.exercise_files import files_of
from polycop.pipeline.exercise_proofs import Program, Proof, start_proof
from polycop.read import code_needs
from polycop.read.code_shape import code_shape
from polycop.results import cells as results
from polycop.write.student.checking import _before_gap


def with_starters(
    context: OutputContext, version: Version, body: Body, written: Collection[str]
) -> Body:
    """`body` has its cells' output. Its `checks` blocks are proved, and move into the starters.

    `written` are the files that its cells wrote.
    """
    blocks = [*body.find(Block)]
    exercises = [block for block in blocks if starters(block)]
    placed = {one.place for block in exercises for one in _checks_of(block)[:1]}
    for block in blocks:
        if is_like(block, "checks") and block.place not in placed:
            hint = "give each exercise one checks block, after a ```python listing with no braces"
            message = "these checks belong to no code to complete"
            context.diagnostics.add(Problem(message, block.place, hint))
    if not exercises:
        return body
    lesson = _Lesson(context, version, body, written)
    started = [(one, *lesson.prepare(one)) for one in exercises]
    proved = [proof and context.attempt(one.place, proof) for one, _, proof in started]
    solved_files = {path for one in proved if one for path in one.written}
    made: dict[int, Starter] = {}
    keys: Counter[str] = Counter()
    for (exercise, common, _), outcome in zip(started, proved, strict=True):
        needed = [pair for pair in common.files if not outcome or pair[1] in outcome.read]
        # What a solution writes is never given out.
        files = tuple(pair for pair in needed if pair[1] not in solved_files)
        lacks = common.lacks or ("lesson" if len(files) < len(needed) else "")
        if lacks and common.checks:
            context.diagnostics.add(_not_in_page(exercise, lacks))
        *_, last = listings = starters(exercise)
        for code in listings:
            # Without its words, so that a student's work is the same in every language.
            shape = digest(code_shape(code.text).encode())[:10]
            keys[key := exercise.id or shape] += 1
            made[id(code)] = structs.replace(
                common,
                place=code.place,
                text=code.text,
                language=code.language,
                key=f"{key}/{keys[key]}",
                shape=shape,
                files=files,
                lacks=lacks,
                checks=common.checks if code is last else None,
            )

    def changed(node: Node) -> Sequence[Node]:
        return () if is_like(node, "checks") else (made.get(id(node), node),)

    return body.rewrite(changed)


def _not_in_page(exercise: Block, lacks: str) -> Problem:
    """Whoever writes checks expects an editor."""
    cause = (
        "it, or a cell that it builds on, needs a library other than NumPy"
        if lacks == "library"
        else "it needs an earlier exercise, a private cell or a file that students do not get"
    )
    hint = "give it its own imports and data; until then, students are sent to the notebook"
    message = f"this exercise cannot run in the page: {cause}"
    return Problem(message, exercise.place, hint, severity="warning")


class _Lesson:
    """The code of one file, in reading order."""

    def __init__(
        self, context: OutputContext, version: Version, body: Body, written: Collection[str]
    ) -> None:
        self._written = written
        self._context, self._version, self._nodes = context, version, [*body.walk()]
        self._folder = posixpath.dirname(version.path)
        shown = visible_to(CANDIDATE, body).find(Cell)
        self._public = {cell.line for cell in shown if _runs(cell) and not cell.needs_private}
        self._work = {
            id(code)
            for node in self._nodes
            for code in (*starters(node), *(_solution_of(node) if starters(node) else ()))
        }

    def prepare(self, exercise: Block) -> tuple[Starter, Proof | None]:
        """What its starters have in common, and a function that waits for its proof."""
        listings = starters(exercise)
        checks = next((one.child(Code) for one in _checks_of(exercise)), None)
        solution = [*map(_as_step, _solution_of(exercise))]
        shown = [code.text for code in (*listings, checks) if code]
        # The checks may read what only the solution sets.
        whole = [*shown[: len(listings)], *(one.code for one in solution), *shown[len(listings) :]]
        above, stands_alone = self._needed_above(listings, _free_names(whole))
        cells = [one for one in above if isinstance(one, Cell) and one.line in self._public]
        files = files_of(self._context.reader, self._folder, "\n".join(shown), cells, self._written)
        steps = [_as_step(one, is_unfinished=isinstance(one, Code)) for one in above]
        is_runnable = all(map(code_needs.runs_in_pages, [*whole, *(one.code for one in steps)]))
        is_whole = stands_alone and files.is_enough
        common = Starter(
            exercise.place,
            "",
            checks=checks,
            before=tuple((one.code, one.may_fail) for one in steps if is_whole and is_runnable),
            files=files.given,
            lacks="library" if not is_runnable else "" if is_whole else "lesson",
        )
        if not checks or self._context.diagnostics.errors:
            return common, None
        has_recipe = any(getattr(one, "recipe", "") for one in _solution_of(exercise))
        is_in_content = has_recipe or any(path == f"content/{name}" for name, path in files.given)
        program = Program(
            "content" if is_in_content and not cells else self._folder,
            tuple(steps),
            tuple(_as_step(code, is_unfinished=True) for code in listings),
            tuple(solution),
            checks,
            files.given,
        )
        return common, start_proof(self._context, program, self._version.language)

    def _needed_above(self, listings: Sequence[Code], free: set[str]) -> tuple[list[Node], bool]:
        """What runs first, and whether the page has it all. Earlier exercises are not shared."""
        end = next(rank for rank, node in enumerate(self._nodes) if node is listings[-1])
        above = [
            node
            for node in self._nodes[:end]
            if (_runs(node) if isinstance(node, Cell) else id(node) in self._work)
            and not any(node is own for own in listings)
        ]
        public = [node for node in above if isinstance(node, Cell) and node.line in self._public]
        given, known = (
            {name for node in nodes for name in _names(_as_step(node).code).assigned}
            for nodes in (public, above)
        )
        if free & (known - given):
            return above, False
        return [*public] if free & given else [], True


def _checks_of(exercise: Node) -> list[Node]:
    return [part for part in exercise.children if is_like(part, "checks")]


def _solution_of(node: Node) -> Iterator[Node]:
    """The cells, recipes and Python listings of the solutions below a node."""

    def code_in(part: Node) -> Iterator[Node]:
        if isinstance(part, Cell):
            yield part
        else:
            yield from [part] * is_python(part)
            yield from (one for child in part.children for one in code_in(child))

    for child in node.children:
        yield from code_in(child) if is_like(child, "solution") else _solution_of(child)


def _runs(cell: Cell) -> bool:
    return cell.options.eval and not cell.recipe


def _as_step(node: Node, is_unfinished: bool = False) -> results.Cell:
    if isinstance(node, Cell):
        recipe = node.recipe and Place(
            "figures/{}/recipes/{}.py".format(*node.recipe.split(".", 1))
        )
        return results.Cell(node.source.text, recipe or node.source.place, node.options.error)
    assert isinstance(node, Code)
    with PARSER_LOCK:
        code = _before_gap(node.text)[0] if is_unfinished else node.text
    return results.Cell(code, Place(node.place.path, node.place.line + 1), is_unfinished)


def _names(code: str) -> Names:
    with PARSER_LOCK:
        return Names(code_needs.without_magics(code))


def _free_names(codes: Sequence[str]) -> set[str]:
    """The names that these pieces, run in order, take from elsewhere."""
    free: set[str] = set()
    assigned: set[str] = set()
    for names in map(_names, codes):
        free |= names.read - assigned
        assigned |= names.assigned
    return free | (code_needs.read_by_functions(codes) - assigned)
