"""Expand one file, with its shared.jinja, its includes and its macros."""

import posixpath
import re
import traceback
from collections.abc import Callable, Mapping, MutableMapping
from itertools import islice
from typing import Any, NoReturn

import jinja2
from markupsafe import Markup
from msgspec import structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem, mistake, suggest
from polycop.document.language import Language
from polycop.read.expand import compat, filters, operators
from polycop.read.expand.cell_reads import Cells, Lookup, no_cells
from polycop.read.expand.compat import defined
from polycop.read.expand.compiler import LessonEnvironment, compile_template
from polycop.read.expand.formatting import FormattedText, show
from polycop.read.expand.functions import Functions, Reported, Runner
from polycop.read.expand.masking import assigned_names, mask_braces
from polycop.read.expand.source_map import as_phrase, lines_at, take_marks, without_marks
from polycop.read.expansion import SLOT, Expansion, Read
from polycop.read.sources import checked_text
from polycop.read.syntax import include_paths, split_front_matter, without_title
from polycop.sentinels import MASKED_BRACE

MAX_DEPTH = 40
MAX_STEPS = 300_000
MAX_INCLUDES = 2_000
MAX_LENGTH = 5_000_000
_RECURSION = "look for a macro or an include that calls itself, or a loop that is too long"
#: What stands for an expression that failed, by its use.
_FALLBACKS: dict[str, object] = {"test": False, "loop": ()}


class _LimitExceeded(Exception):
    """Stops the whole expansion, since the next expression would exceed the limit again."""


class _Failed(jinja2.StrictUndefined):
    """Stands for a value whose problem is already reported."""

    def __init__(self) -> None:
        super().__init__("", exc=Reported)  # type: ignore[arg-type]


def expand(
    path: str,
    language: Language,
    reader: Reader,
    runner: Runner,
    diagnostics: Diagnostics,
    variables: Mapping[str, Any] | None = None,
    cells: Lookup = no_cells,
) -> Expansion:
    """Report to `diagnostics` and go on where that is possible. Raise where it is not."""
    return _Expander(path, language, reader, runner, diagnostics).expand(variables or {}, cells)


class _Expander(jinja2.BaseLoader):
    """One expansion of one file. It is also Jinja's loader, for that file's includes."""

    def __init__(
        self,
        path: str,
        language: Language,
        reader: Reader,
        runner: Runner,
        diagnostics: Diagnostics,
    ) -> None:
        self._path, self._reader, self._diagnostics = path, reader, diagnostics
        self._language = language
        self._files: list[str] = []
        self._front = ""
        self._variables: frozenset[str] = frozenset()
        self._stack: list[Place] = []
        self._steps = self._includes = self._length = 0
        #: Where the output had got to at each read of a cell's variable.
        self._reads: dict[Read, int] = {}
        self._last_read: Read | None = None
        # A claim in a macro belongs to the sentence that called the macro.
        self._functions = Functions(
            runner, language, lambda: (*self._stack, Place(path))[0], diagnostics
        )
        self._jinja = LessonEnvironment(loader=self, undefined=jinja2.StrictUndefined)
        self._jinja.attempt, self._jinja.concatenate = self._attempt, self._concatenate
        self._jinja.getattr = self._field  # type: ignore[assignment,method-assign]
        self._jinja.getitem = self._item  # type: ignore[assignment,method-assign]
        self._jinja.filters |= filters.filters(language)
        self._jinja.tests |= filters.tests()
        self._jinja.globals = self._functions.names() | {
            **filters.functions(),
            "lang": language.code,
            **{name: self._jinja.globals[name] for name in ("dict", "namespace")},
        }

    def expand(self, variables: Mapping[str, Any], cells: Lookup) -> Expansion:
        self._jinja.globals |= {"cells": Cells(cells, self._stack, self._note), **variables}
        try:
            output = self._render()
        except Reported:
            raise Mistake(*self._diagnostics.errors) from None
        except (_LimitExceeded, RecursionError, MemoryError) as error:
            message = (
                str(error) if isinstance(error, _LimitExceeded) else "this is nested too deeply"
            )
            raise mistake(message, self._place_of(error), _RECURSION) from None
        except Exception as error:
            raise Mistake(*self._explain(error, self._place_of(error))) from None
        finally:
            self._functions.finish()
        output = output.replace(MASKED_BRACE, "{")
        text, origins, after_tags = take_marks(output, self._files, Place(self._path))
        functions = self._functions
        lines = lines_at(output, self._reads.values(), self._files)
        reads = dict(zip(self._reads, lines, strict=True))
        slots, computed = (*functions.slots,), (*functions.computed,)
        return Expansion(text, origins, slots, computed, after_tags, reads)

    def _note(self, read: Read) -> None:
        self._reads[read] = self._length
        if len(read.places) > 1:
            self._last_read = read

    def _check_order(self, piece: str) -> None:
        """A macro's text comes all at once, so a read in it cannot be placed among its cells."""
        read, self._last_read = self._last_read, None
        if read and MASKED_BRACE + "python" in piece:
            hint = "read the variable after the macro's call, or use an include"
            problem = Problem(
                "a macro cannot both hold a cell and read cells", read.places[-1], hint
            )
            self._diagnostics.add(problem)

    def _render(self) -> str:
        shared = posixpath.join(posixpath.dirname(self._path), "shared.jinja")
        if self._reader.exists(shared):
            module = self._template(shared).make_module()
            self._jinja.globals |= {k: v for k, v in vars(module).items() if k[0] != "_"}
            text, origins, _ = take_marks(SLOT.sub("", str(module)), self._files, Place(shared))
            if words := re.search(r"\S", text):
                place = origins[text.count("\n", 0, words.start())]
                hint = "write a tag as {% set x = 1 %}, a comment as {# … #}, and text in a macro"
                self._diagnostics.add(Problem("this text would be shown nowhere", place, hint))
        pieces = []
        for piece in self._template(self._path).generate():
            pieces.append(piece)
            self._check_order(piece)
            self._length += len(piece)
            if self._length > MAX_LENGTH:
                raise _LimitExceeded(f"the lesson expands to over {MAX_LENGTH:,} characters")
        return "".join(pieces)

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        for path in include_paths(name, posixpath.dirname(self._path)):
            if self._reader.exists(path):
                return self._template(path)
        raise jinja2.TemplateNotFound(name)

    def _template(self, path: str) -> jinja2.Template:
        source = checked_text(self._reader, path, self._diagnostics)
        front, body = split_front_matter(source)
        if path == self._path:
            source, self._front = without_title(front, body), front
        elif re.match(r"\s*[a-z-]+:", front):
            source = body
        self._variables |= assigned_names(source)
        source, found = mask_braces(source, path, self._variables, self._front)
        self._diagnostics.extend(found)
        self._files.append(path)
        code = compile_template(source, path, len(self._files) - 1)
        return compat.template_of(self._jinja, code)

    def _attempt(
        self, expression: Callable[[], Any], path: str, line: int, use: str, key: str
    ) -> Any:
        """Evaluate one expression. If it fails, record the problem and return a placeholder."""
        self._stack.append(place := Place(path, line))
        try:
            self._count(1, use == "include")
            value = expression()
            self._functions.expression = key
            return self._used(value, use)
        except (_LimitExceeded, RecursionError, MemoryError):
            raise
        except Exception as error:
            callers = tuple((caller, "called from here") for caller in self._stack[-2::-1][:3])
            for problem in self._explain(error, place):
                self._diagnostics.add(structs.replace(problem, related=callers))
            if use == "include":
                raise Reported from None
            return (
                self._functions.hold_failure() if use == "show" else _FALLBACKS.get(use, _Failed())
            )
        finally:
            self._stack.pop()

    def _used(self, value: Any, use: str) -> Any:
        if use == "test":
            return bool(operators.not_missing(value))
        if use == "loop":
            items = list(islice(operators.items_of(value), MAX_STEPS + 1))
            self._count(len(items))
            return items
        return self._shown(value) if use == "show" else defined(value)

    def _shown(self, value: Any) -> Markup:
        if isinstance(value, str) and len(value) > MAX_LENGTH:
            raise _LimitExceeded(f"this value is over {MAX_LENGTH:,} characters long")
        if isinstance(value, Markup):
            return Markup(as_phrase(value))
        if not (shown := show(value, self._language)):
            return Markup()
        text = without_marks(shown)
        return self._functions.hold_value(text, shown.neutral, shown.tex, shown.rounded)

    def _concatenate(self, *parts: Any) -> str:
        if any(isinstance(part, Markup) for part in parts):
            return Markup().join(map(self._shown, parts))
        return FormattedText.joined(show(part, self._language) for part in parts)

    def _count(self, steps: int, includes: int = 0) -> None:
        self._steps, self._includes = self._steps + steps, self._includes + includes
        if len(self._stack) > MAX_DEPTH:
            raise _LimitExceeded(f"macros are nested over {MAX_DEPTH} deep")
        if self._steps > MAX_STEPS or self._includes > MAX_INCLUDES:
            raise _LimitExceeded(f"over {MAX_STEPS:,} expressions or {MAX_INCLUDES:,} includes")

    def _field(self, owner: Any, name: str) -> Any:
        return self._looked_up(lambda: operators.attribute(defined(owner), name), owner, name)

    def _item(self, owner: Any, key: Any) -> Any:
        return self._looked_up(lambda: defined(owner)[defined(key)], owner, key)

    def _looked_up(self, look: Callable[[], Any], owner: Any, key: Any) -> Any:
        """A failed look-up gives an undefined value, so that `is defined` and `default` work."""
        try:
            return look()
        except (AttributeError, LookupError, TypeError) as error:
            if hint := getattr(error, "hint", None):
                problem = Problem(str(error), hint=hint)
            elif isinstance(owner, dict):
                problem = Problem(f"there is no '{key}'", hint=suggest(str(key), map(str, owner)))
            elif hasattr(type(owner), "iloc") and isinstance(key, str):
                names = map(str, operators.items_of(owner) if owner.ndim == 2 else owner.index)
                problem = Problem(f"there is no '{key}'", hint=suggest(key, names))
            elif hasattr(type(owner), "iloc"):
                hint = "write .iloc[0] for a position, which starts at 0, or .loc[…] for a label"
                problem = Problem(f"there is no label {key}", hint=hint)
            else:
                message = f"this {type(owner).__name__} has no '{key}'"
                problem = Problem(message, hint="check the name, or the index, which starts at 0")

        def fail(_: str) -> NoReturn:
            raise Mistake(problem)

        return jinja2.StrictUndefined("", exc=fail)  # type: ignore[arg-type]

    def _explain(self, error: Exception, place: Place) -> list[Problem]:
        if isinstance(error, Reported):
            return []
        if isinstance(error, Mistake):
            return [problem.at(place) for problem in error.problems]
        if isinstance(error, jinja2.TemplateNotFound):
            hint = "includes are looked for in the lesson's folder, then in content/"
            return [Problem(f"there is no file '{error.name}'", place, hint)]
        if isinstance(error, jinja2.TemplateSyntaxError):
            hint = "check that each {{ }}, {% %} and {# #} is closed; put literal ones in backticks"
            character = compat.unexpected_character(error)
            if character and character in "“”‘’«»„":
                hint = "retype the quotes in this tag as straight ones"
            elif character == "<":
                hint = "the shortcodes are include, video, kbd, meta and pagebreak"
            at = Place(error.filename or self._path, error.lineno)
            return [Problem(f"invalid Jinja: {error.message}".replace(MASKED_BRACE, "{"), at, hint)]
        if isinstance(error, jinja2.UndefinedError):
            name = compat.undefined_name(error)
            hint = suggest(name, {*self._variables, *self._jinja.globals})
            if name in self._variables:
                hint = "set it before this line, and outside any loop, macro or include"
            return [Problem(str(error), place, hint)]
        return [Problem(f"{type(error).__name__}: {error}", place, "check this expression")]

    def _place_of(self, error: BaseException) -> Place:
        """Jinja rewrites tracebacks to name templates and their lines."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if place := compat.template_place(frame, line):
                return place
            if frame.f_code.co_filename in self._files:
                return Place(frame.f_code.co_filename, line)
        return Place(self._path)
