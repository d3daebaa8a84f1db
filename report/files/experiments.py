"""What `polycop report` writes beside the report. These run in workers, like its experiments."""

from pathlib import Path

from polycop.analysis import extract, inference, predictions, script, study
from polycop.analysis.final import Final
from polycop.analysis.study import Facts


def coefficients(settings: str) -> Facts:
    return {"plain": inference.plain_coefficients(study.load(settings))}


def model(settings: str, name: str, new_rows: str | None, margin: float | None) -> dict[str, str]:
    final = Final(study.load(settings), name)
    files = {"model.py": script.script(final)}
    if new_rows:
        files["predictions.csv"] = predictions.predictions(final, Path(new_rows), margin)
    return files


def used_columns(settings: str) -> Facts:
    return extract.extract(study.load(settings))
