"""The functions that a lesson calls: run, claim, plot, recipe, answer and tick."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, Protocol

from jinja2.sandbox import safe_range
from markupsafe import Markup

from polycop.diagnostics import Diagnostics, Place, Problem, mistake
from polycop.document.art import PlotCall
from polycop.document.cells import CellOptions
from polycop.document.language import Language
from polycop.document.nodes import Cell, Code, Failed, Plot, Value
from polycop.document.tree import ComputedItem
from polycop.read.expand import sliders as slider_rules
from polycop.read.expand.answers import answer_of
from polycop.read.expand.compat import defined
from polycop.read.expansion import Slot, slot
from polycop.results import values
from polycop.results.runs import RunRequest


class Runner(Protocol):
    """Starts the course's code. Each call returns a function that waits for the outcome."""

    def run(self, request: RunRequest) -> Callable[[], tuple[bytes, ...]]: ...


class Reported(Exception):
    """A consequence of a problem that is already on the list."""


class FalseClaim(Problem, frozen=True):
    """Set apart so that an exam can draw its variant again."""


class Result(values.Record):
    """What `run` returns at once. Its first use waits, so a lesson's runs go side by side."""

    __slots__ = ("_experiment", "_parameters", "_wait")

    def __init__(
        self, experiment: str, parameters: dict[str, Any], wait: Callable[[], Any]
    ) -> None:
        self._experiment, self._parameters, self._wait = experiment, parameters, wait

    def __getitem__(self, name: Any) -> Any:
        return self._wait()[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._wait(), name)

    def __iter__(self) -> Iterator[Any]:
        yield from self._wait()

    def __len__(self) -> int:
        return len(self._wait())

    def __contains__(self, name: object) -> bool:
        return name in self._wait()

    def __eq__(self, other: object) -> bool:
        return bool(self._wait() == other)

    def _as_dict(self) -> dict[Any, Any]:
        return dict(self._wait()._as_dict())

    def _stored(self) -> object:
        return self._wait()


class Functions:
    def __init__(
        self,
        runner: Runner,
        language: Language,
        here: Callable[[], Place],
        diagnostics: Diagnostics,
    ) -> None:
        self.slots: list[Slot] = []
        self.computed: list[ComputedItem] = []
        #: Names the expression being shown, whatever its line, to follow a number across builds.
        self.expression = ""
        self._runner = runner
        self._style = language.typography
        self._here = here
        self._diagnostics = diagnostics
        self._unfinished: list[Callable[[], object]] = []

    def names(self) -> dict[str, Any]:
        own = (self.run, self.claim, self.plot, self.recipe, self.answer, self.tick)
        functions: tuple[Any, ...] = (*own, slider_rules.steps, slider_rules.log_steps)
        return {function.__name__: function for function in functions} | {"range": safe_range}

    def finish(self) -> None:
        """Wait for what nothing has waited for: an unused run can still fail."""
        for wait in self._unfinished:
            try:
                wait()
            except Reported:
                continue

    def hold(self, node: Slot) -> Markup:
        """Put a node in a new slot, and give the mark that stands for it in the text."""
        self.slots.append(node)
        return Markup(slot(len(self.slots) - 1))

    def hold_value(self, text: str, neutral: str, tex: str, is_rounded: bool) -> Markup:
        if neutral:
            self.computed.append(ComputedItem("value", self.expression, self._here(), text))
        return self.hold(Value(self._here(), text, neutral, tex, is_rounded, self.expression))

    def hold_failure(self) -> Markup:
        return self.hold(Failed(self._here()))

    def run(self, experiment: str, /, *unnamed: Any, **parameters: Any) -> Result:
        if unnamed:
            raise mistake("parameters need their names", hint='write run("ridge.fit", alpha=1)')
        parameters = {name: defined(value) for name, value in sorted(parameters.items())}
        encoded = values.encode(parameters)
        pending = self._runner.run(RunRequest(_name(experiment), (encoded,)))
        self.computed.append(
            ComputedItem("run", values.describe(experiment, encoded), self._here())
        )
        return Result(experiment, parameters, self._awaited(lambda: values.decode(pending()[0])))

    def claim(self, *given: Any, _source: str = "", _sides: tuple[Any, ...] = ()) -> Markup:
        if len(given) != 1:
            raise mistake("a claim takes one condition", hint="join conditions with and")
        condition = _truth(given[0], "claim")
        self.computed.append(ComputedItem("claim", _source, self._here()))
        if not condition:
            sides = " ".join(f"{s:.6g}" if isinstance(s, float) else str(s) for s in _sides)
            hint = "the results have changed: rewrite the sentence, then its claim"
            message = "this claim is false" + (f": {sides}" if sides else "")
            self._diagnostics.add(FalseClaim(message, self._here(), hint))
        return Markup()

    def plot(
        self,
        name: str,
        /,
        *results: Any,
        alt: str = "",
        sliders: Any = None,
        readouts: Any = None,
        printed: Any = None,
        live: bool = False,
        **options: Any,
    ) -> Markup:
        exploration = None
        if sliders:
            if not results or not isinstance(first := defined(results[0]), Result):
                hint = "give the plot what run(…) returned as its first result"
                raise mistake("sliders need to know which experiment to run", hint=hint)
            exploration = slider_rules.exploration(
                first._experiment, first._parameters, sliders, readouts or {}, printed, live
            )
        elif readouts or printed or live:
            raise mistake("readouts, printed and live need sliders", hint="add sliders={…}")
        encoded = tuple(values.encode(defined(result)) for result in results)
        keywords = values.encode({key: defined(value) for key, value in sorted(options.items())})
        call = PlotCall(_name(name), encoded, keywords, exploration)
        return self.hold(Plot(self._here(), call, str(alt)))

    def recipe(self, name: str, alt: str | Sequence[str] = ()) -> Markup:
        """It runs with the lesson's cells. `alt` describes its figure, or each of them."""
        options = CellOptions(fig_alt=(alt,) if isinstance(alt, str) else (*map(str, alt),))
        place = self._here()
        return self.hold(Cell(place, source=Code(place, ""), options=options, recipe=_name(name)))

    def answer(self, value: Any, tolerance: float = 0, decimals: int | None = None) -> Markup:
        node = answer_of(defined(value), defined(tolerance), decimals, self._style, self._here())
        self.computed.append(ComputedItem("answer", "", node.place, node.text))
        return self.hold(node)

    def tick(self, condition: Any) -> Markup:
        return Markup("[x]" if _truth(condition, "tick") else "[ ]")

    def _awaited(self, pending: Callable[[], Any]) -> Callable[[], Any]:
        """Report a failure once, as called from the line that started the work."""
        place = self._here()

        @cache
        def outcome() -> tuple[Any] | None:
            with self._diagnostics.catching(place):
                return (pending(),)
            return None

        def wait() -> Any:
            if (done := outcome()) is None:
                raise Reported
            return done[0]

        self._unfinished.append(wait)
        return wait


def _truth(condition: object, function: str) -> bool:
    if type(defined(condition)).__name__ not in ("bool", "bool_"):
        hint = f"write a comparison, such as {function}(r.ridge > r.ols); for an array, add .all()"
        raise mistake(f"a {function} must be true or false", hint=hint)
    return bool(condition)


def _name(name: object) -> str:
    if not isinstance(defined(name), str):
        raise mistake("the first argument must be a name", hint='write "topic.function" in quotes')
    return str(name)
