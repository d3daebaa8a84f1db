"""Each item of read/expand/compat.py, through a lesson that goes wrong without it."""

import pytest

from tests.generator.reading import fault, read, text

NAN = '{% set x = "nan" | float %}'
ROWS = '{% set rows = [{"a": {"b": 1}}, {"a": {"b": 2}}] %}'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{% if true %}\n\na\n\nb", "4: this {% if %} is not closed"),
        ('{{ "%d" % 2.9 }}', "would write 2.9 the same way"),
        (NAN + "{{ 'a' if x > 1 else 'b' }}", "compares NaN"),
        (NAN + '{{ [{"a": 1}, {"a": x}] | sort(attribute="a") | length }}', "has no rank"),
        ("{% set x = nothing %}", "'nothing' is undefined"),
        ("{% set alpha = 1 %}{{ alpah }}", "did you mean 'alpha'?"),
        ("{{ “a” }}", "retype the quotes"),
        ("{{< embed a.md >}}", "the shortcodes are"),
        ("a\n\n{% macro m() %}{{ m() }}{% endmacro %}\n\n{{ m() }}", "6: macros are nested"),
    ],
)
def test_a_mistake_has_its_line_and_its_hint(project, body, expected):
    assert expected in fault(project, body)


def test_each_expression_fails_alone(project):
    assert [one.place.line for one in read(project, "{{ a }}\n{{ 1 / 0 }}")[1]] == [4, 5]


def test_filters_take_their_arguments_as_jinjas_own_do(project):
    assert text(project, ROWS + '{{ rows | sum(attribute="a.b") }}').strip() == "3"
    assert text(project, '{{ 0.5 | replace("5", "7") }}', language="fr").strip() == "0,7"


def test_a_mistake_in_shared_jinja_has_its_line(project):
    project.write("content/01-one/shared.jinja", "\n\n{% for a, b in [1] %}{% endfor %}")
    assert str(only_problem(project).place) == "content/01-one/shared.jinja:3"


def only_problem(project):
    project.lesson("Text.")
    (problem,) = project.problems()
    return problem
