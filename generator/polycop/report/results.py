"""The files that go beside a report: its numbers, its model and its predictions."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from polycop.diagnostics import Place, mistake
from polycop.report.course import NEW_ROWS, OPTIONS, TOPIC_NAME, as_json
from polycop.results import values
from polycop.results.runs import RunRequest

if TYPE_CHECKING:
    from polycop.pipeline.session import Session

#: Each of these is the value of one row, which may be one person.
_EXTREMES = ("low", "high", "first", "last")
_BY_ROW = ("points", "quantiles", "cook", "influential")


def start(session: "Session", experiment: str, **parameters: Any) -> Callable[[], Any]:
    """Run an experiment on the table. The lesson makes the same runs, and finds them done."""
    return _run(session, experiment, settings=OPTIONS, **parameters)


def _run(session: "Session", experiment: str, **parameters: Any) -> Callable[[], Any]:
    from polycop.pipeline.context import OutputContext

    name = experiment if "." in experiment else f"{TOPIC_NAME}.{experiment}"
    pending = OutputContext(session).run(
        RunRequest(name, (values.encode(dict(sorted(parameters.items()))),))
    )
    return lambda: values.decode_arguments(pending()[0])


def compute(
    session: "Session", file: Path, new_rows: Path | None
) -> tuple[dict[str, bytes], list[int]]:
    """The files, and the rows that weigh heavily on the fit, which no file may point to."""
    scores = [start(session, "scores", kernels=kernels) for kernels in (False, True)]
    scores.append(start(session, "trees"))
    names = ("links", "data", "learning", "paths", "fit", "report_files.coefficients")
    links, data, learning, paths, fit, coefficients = (start(session, name) for name in names)
    comparison = _run(session, "compare", parts=[part() for part in scores])()
    conclusion = _run(session, "conclude", data=data(), comparison=comparison, links=links())()

    files = {}
    if name := conclusion["model"]:
        margin = next(one.get("margin") for one in comparison["models"] if one["name"] == name)
        path = new_rows and f"{NEW_ROWS}/{new_rows.name}"
        files = start(session, "report_files.model", name=name, new_rows=path, margin=margin)()
    elif new_rows:
        message = "there are too few rows to test a model, so its predictions could not be trusted"
        raise mistake(message, Place(str(file)), "add rows, or leave out --predict")

    details, plain = fit(), coefficients()["plain"]
    residuals = details.get("residuals") or {}
    influential = residuals.get("influential", [])
    results = (
        data()
        | links()
        | {
            "coefficients": details["coefficients"] if plain is None else plain,
            "conclusion": conclusion,
            "fit": details,
            "comparison": comparison,
            "paths": paths(),
            "learning": learning(),
        }
    )
    for column in (results["target"], *results["inputs"]):
        _remove(column, _EXTREMES)
    _remove(residuals, _BY_ROW)
    # These test each weight alone, and `links` has the findings.
    _remove(details, ("rising", "falling"))
    encoded = {name: text.encode() for name, text in files.items()}
    return {"results.json": as_json(results)} | encoded, influential


def _remove(facts: dict[str, Any], keys: tuple[str, ...]) -> None:
    for key in keys:
        facts.pop(key, None)
