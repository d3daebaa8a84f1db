"""How problems are collected and merged."""

import random

import pytest

from polycop.diagnostics import (
    Diagnostics,
    Mistake,
    Place,
    Problem,
    environment_problem,
    merged,
    mistake,
)

CODE, LESSON = Place("experiments.py", 3), Place("en.md", 7)


def test_a_mistake_cannot_be_empty():
    with pytest.raises(TypeError):
        Mistake()


def test_a_warning_is_passed_on_once_and_stops_nothing():
    warned, warning = [], Problem("odd", LESSON, severity="warning")
    diagnostics = Diagnostics(warned.append)
    with diagnostics.raising():
        diagnostics.extend([warning, warning])
    assert warned == [warning]


def test_what_is_raised_comes_with_what_was_collected():
    diagnostics = Diagnostics()
    diagnostics.add(Problem("first"))
    with pytest.raises(Mistake, match="first; second"), diagnostics.raising():
        raise mistake("second")


def test_a_call_heads_only_a_problem_of_the_course_that_has_no_place():
    diagnostics = Diagnostics()
    with diagnostics.catching(LESSON):
        raise Mistake(Problem("argument"), Problem("code", CODE), environment_problem("library"))
    found = [(one.place, one.calls) for one in diagnostics.errors]
    assert found == [(LESSON, ()), (CODE, (LESSON,)), (None, ())]


def test_merging_does_not_depend_on_the_order_of_arrival():
    problems = [
        Problem(f"ValueError: {line}", CODE, kind="ValueError").called_from(Place("en.md", line))
        for line in range(1, 9)
    ] + [Problem("other", CODE), Problem("other", CODE), Problem("nowhere")]
    for seed in range(20):
        random.Random(seed).shuffle(problems)
        nowhere, repeated, other = merged(merged(problems))
        assert (nowhere.message, other.message) == ("nowhere", "other")
        assert repeated.message == "ValueError: 1"
        assert repeated.notes() == [*(f"en.md:{n}: called from here" for n in "123"), "and 5 more"]
