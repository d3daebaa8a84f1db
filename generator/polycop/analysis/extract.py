"""The part of a table that an ejected report needs, and the settings that read it back."""

from polycop.analysis.columns import Facts, codes, kind
from polycop.analysis.settings import NONE
from polycop.analysis.study import Study


def extract(study: Study) -> Facts:
    """The rows and columns in use as CSV. Groups are numbered, so that no name is copied."""
    settings, frame = study.settings, study.table.frame.loc[study.inputs.index]
    clock = study.series.clock.columns if study.series else ()
    used = {study.target.name, study.group, *study.inputs, *clock}
    table = frame[[name for name in frame if name in used]].copy()
    if study.group:
        table[study.group] = codes(table[study.group]) + 1
    time = clock[0] if clock else NONE
    if study.series and not clock:
        time = "row" + "_" * max(map(len, table.columns)) if "row" in table else "row"
        table[time] = range(len(table))
    options = {
        "target": study.target.name,
        "format": settings.format,
        "columns": list(study.inputs),
        "categorical": [name for name in table if kind(table[name]) == "category"],
        "group": study.group or NONE,
        "time": time,
        "log": study.logged or [NONE],
        "task": settings.task,
        "positive": settings.positive,
        "separator": ",",
        "decimal": ".",
        "header_row": 1,
        "keep_case": True,
        # Without its labels, a row could pass for a summary of the others.
        "keep_rows": "all",
    }
    return {
        "table": table.to_csv(index=False, float_format="%.15g", lineterminator="\n"),
        "options": {name: value for name, value in options.items() if value},
    }
