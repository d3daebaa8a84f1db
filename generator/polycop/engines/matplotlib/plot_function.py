"""Call an author's plot function."""

import inspect
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from polycop.diagnostics import Place, mistake
from polycop.document.art import DrawRequest
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.pyplot import current_figure
from polycop.plotting import HEIGHT, WIDTH, Labels
from polycop.results import values
from polycop.workers.job import course_code, determinism, diagnostics


class PlotFunction:
    """A function of a course's plots.py, bound to the results, options and labels of one request.

    Most figures call it once. Sliders call it many times, each with another first result.
    """

    def __init__(self, request: DrawRequest) -> None:
        self.request = request
        self.name = request.call.name
        self.labels = Labels(request.labels, request.typography, request.language)
        self._function = course_code.find("plots", self.name)
        # Layout and drawing may warn after the function has returned.
        diagnostics.locate_warnings_at(self._function)
        self.inches: tuple[float, float] = getattr(self._function, "inches", (WIDTH, HEIGHT))
        self._rc_params = dict(dict.items(mpl.rcParams))
        self._colour_maps = set(mpl.colormaps)
        self._rewind_generators = determinism.checkpoint()

    def __call__(self, fig: FigureBase, first: object = None) -> None:
        """Draw on `fig`, with `first` in place of the first result if it is given."""
        call = self.request.call
        results = [] if first is None else [first]
        results += map(values.decode, call.results[len(results) :])
        arguments = self._bind_arguments([fig, *results], values.decode_arguments(call.options))
        self._restore_global_state()
        with current_figure(fig) as others:
            self._function(*arguments.args, **arguments.kwargs)
        if any(map(_has_content, others)):
            hint = (
                "start with ax = fig.subplots(), not plt.figure() or plt.subplots(), and pass "
                "ax=ax to pandas, seaborn or scikit-learn; seaborn's pairplot, relplot and the "
                "like always make their own, so use scatterplot, histplot and so on; for what "
                "takes no ax, plot its values yourself"
            )
            raise mistake(
                f"the plot '{self.name}' draws on a figure of its own", self._definition(), hint
            )
        if not _has_content(fig):
            hint = "draw on its first argument: ax = fig.subplots(), then ax.plot(...)"
            raise mistake(f"the plot '{self.name}' drew nothing", self._definition(), hint)

    def _definition(self) -> Place | None:
        return diagnostics.definition_of(self._function)

    def _restore_global_state(self) -> None:
        """Sliders run a plot many times, and each run must find what the first one found."""
        dict.update(mpl.rcParams, self._rc_params)
        self._rewind_generators()
        for name in set(mpl.colormaps) - self._colour_maps:
            mpl.colormaps.unregister(name)

    def _bind_arguments(
        self, arguments: list[object], options: dict[str, Any]
    ) -> inspect.BoundArguments:
        signature = inspect.signature(self._function)
        rest = list(signature.parameters.values())[len(arguments) :]
        if "t" in (parameter.name for parameter in rest) and "t" not in options:
            options = {**options, "t": self.labels}
        elif rest and rest[0].name not in options and rest[0].default is rest[0].empty:
            arguments = (
                [*arguments, self.labels] if rest[0].kind < rest[0].KEYWORD_ONLY else arguments
            )
        try:
            return signature.bind(*arguments, **options)
        except TypeError as error:
            hint = f"it takes ({', '.join(signature.parameters)}): figure, results, then labels"
            raise mistake(f"cannot call the plot '{self.name}': {error}", hint=hint) from None


def _has_content(fig: Any) -> bool:
    return any(
        _has_content(child) if isinstance(child, FigureBase) else child is not fig.patch
        for child in fig.get_children()
        if not isinstance(child, Axes) or _is_used(child)
    )


def _is_used(ax: Axes) -> bool:
    """Axes with no marks may be meant for students to draw on."""
    return bool(
        compat.added_artists(ax)
        or ax.child_axes
        or not (ax.get_autoscalex_on() or ax.get_autoscaley_on())
        or (ax.get_xlabel() and ax.get_ylabel())
        or any(line.get_visible() for line in (*ax.get_xgridlines(), *ax.get_ygridlines()))
    )
