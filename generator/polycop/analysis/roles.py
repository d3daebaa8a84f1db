"""Decide what each column is: a feature, the group, the time, or something to leave out."""

from dataclasses import dataclass, field

import pandas as pd

from polycop.analysis import identifiers
from polycop.analysis.columns import codes, is_whole, kind
from polycop.analysis.series import Clock, clocks, find_series, panel_unit
from polycop.analysis.settings import NONE, Settings
from polycop.diagnostics import Place, mistake
from polycop.tables.reader import find_column
from polycop.tables.text import fold, matching


@dataclass(frozen=True)
class Roles:
    #: Each column that is no feature, with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    group: str | None = None
    clock: Clock | None = None


def assign_roles(frame: pd.DataFrame, target: pd.Series, settings: Settings) -> Roles:
    """`frame` holds every column but the target, even those that the options leave out."""
    y = target if kind(target) == "number" else pd.Series(codes(target), target.index)
    insisted = {matching(name, frame) for name in [*settings.columns, *settings.categorical]}
    reasons = {
        name: reason
        for name, values in frame.items()
        if (reason := _unusable(values, name in insisted))
    }
    if settings.format == 1:
        return Roles(reasons)

    usable = [name for name in frame if reasons.get(name) not in ("constant", "empty", "gaps")]
    wanted = {matching(name, frame) for name in settings.columns}
    if settings.columns:
        reasons |= {name: "option" for name in frame if name not in wanted}
    reasons |= {name: "option" for name in frame if matching(name, settings.drop)}
    # --categorical may only be there to read a column, so it is not enough to print names.
    shown = insisted if fold(settings.group or "") == NONE else wanted
    names = [name for name in usable if name not in shown and identifiers.is_name(frame[name])]
    free = frame[[name for name in usable if name not in insisted or name in names]]
    if settings.group:
        group = _named(settings.group, frame, settings)
    else:
        group = identifiers.choose_group(free, names, y)

    clock = None
    if settings.time and (time := _named(settings.time, frame, settings)):
        clock = _clock(frame, time, group, settings)
        if not settings.group and clock.read(frame).duplicated().any():
            group = (
                panel_unit(frame[[*{*free, *clock.columns}]], clock.read(frame), clock, group)
                or group
            )
    elif not settings.time:
        untimed = [name for name in usable if name not in wanted or kind(frame[name]) == "date"]
        if found := find_series(
            frame[[*dict.fromkeys([*untimed, *filter(None, [group])])]], y, group
        ):
            clock, group = found[0], group if settings.group else found[1]

    for name in free:
        if name in names or _is_spare_label(name, free, y, group):
            reasons.setdefault(name, "identifier")
    serial = [name for name in free if identifiers.is_serial_number(frame[name], y)]
    if frame.columns.difference([*reasons, *serial]).size:
        reasons = dict.fromkeys(serial, "identifier") | reasons
    if clock:
        counters = [name for name in free if not clock.columns and _counts_up(frame[name])]
        reasons |= dict.fromkeys([*clock.columns, *counters], "time")
    if group:
        reasons[group] = "group"
    return Roles(reasons, group, clock)


def _counts_up(values: pd.Series) -> bool:
    return is_whole(values) and bool((values.diff().dropna() == 1).all())


def _is_spare_label(name: str, frame: pd.DataFrame, y: pd.Series, group: str | None) -> bool:
    """With pupils as the group, the tests that they all sat are a feature, and not labels."""
    if (
        not group
        or name == group
        or frame[name].nunique() <= frame.get(group, frame[name]).nunique()
    ):
        return False
    return identifiers.is_label(name, frame, y)


def _named(name: str, frame: pd.DataFrame, settings: Settings) -> str | None:
    if fold(name) == NONE and not matching(name, frame):
        return None
    if matching(name, [settings.target]):
        message = f"the target '{name}' cannot also be the group or the time"
        raise mistake(message, hint="name another column")
    found = find_column(name, frame.columns, Place(settings.file))
    if frame[found].nunique() < 2:
        message = f"'{found}' has fewer than two values, so it cannot be the group or the time"
        raise mistake(message, Place(settings.file), "name another column")
    return found


def _clock(frame: pd.DataFrame, name: str, group: str | None, settings: Settings) -> Clock:
    found = list(clocks(frame, name))
    if not found:
        hint = "write the times as dates, as numbers, or like 2027-03 or 2027Q1"
        raise mistake(
            f"'{name}' holds text, which has no order in time", Place(settings.file), hint
        )
    keys = [group] if group else []
    unique = (c for c in found if not frame.duplicated([*keys, *c.columns]).any())
    return next(unique, found[0])


def _unusable(values: pd.Series, insisted: bool) -> str | None:
    known = values.dropna()
    distinct = known.nunique()
    if distinct < 2:
        return "constant" if distinct else "empty"
    if insisted:
        return None
    if 2 * len(known) < len(values):
        return "gaps"
    if identifiers.is_identifier(values):
        return "identifier"
    if kind(values) == "category" and (
        distinct > identifiers.MAX_LEVELS or distinct > max(10, len(known) / 2)
    ):
        return "categories"
    return None
