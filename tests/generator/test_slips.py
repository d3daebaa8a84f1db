"""After any one slip of typing, either the build stops or students get no secret.

Every slip at a marker is tried on the students' tree, and a seeded sample through real builds.
For every slip at every character: SLIPS=all pytest tests/generator/test_slips.py
"""

import os
import random
import re

import pytest

from polycop.commands.options import FORMAT
from polycop.diagnostics import Mistake, Place
from polycop.document.visibility import STUDENT, visible_to
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from polycop.read.load.front_matter import read_front_matter
from tests.generator.test_privacy import course, secrets  # noqa: F401

FRONT = "---\ntitle: One\n---\n"
#: A lesson in parts, as a slip's damage ends at the next marker of its kind.
PARTS = {
    "code": """
::: exercise {#ex-one .code}
Complete this.

```python
mean = ...
```

::: solution
SECRETa
:::
:::

::: exercise
```
plain
```

::: hint
A hint.
:::

::: solution
```python
SECRETb
```
:::
:::

<!-- SECRETc -->

```markdown
::: solution
Shown.
:::
```

~~~html
<!-- shown -->
~~~
""",
    "blocks": """
<div>Words.</div>

::: instructor
NOTEa,
NOTEb.

NOTEc
:::

| a |
|---|

::: {.solution}
SECRETa[^b]

::: instructor
NOTEd
:::

[^b]: SECRETb
:::

Words.[^a]

[^a]: A note.

::: solution
SECRETc[^c]
:::

[^c]: SECRETd
""",
    "containers": """
- Item.

  ::: solution
  SECRETa
  :::

- ```
  code
  ```

> Quoted. <!-- SECRETb -->
>
> ::: instructor
> NOTEa
> :::

1. ::: solution
   SECRETc
   :::
""",
    "slides": """
::: slide {title="One"}
Shown.

. . .

::: incremental
- Item.
:::

::: notes
NOTEa,
NOTEb.

NOTEc
:::
:::

::: slide
::: {.notes}
NOTEd
:::

Shown.
:::
""",
    "comments": """
Use `a` <!-- SECRETa --> or `b` {# SECRETb #} at $x$ <!--SECRETc--> and $y$.

<!-- SECRETd

SECRETe -->

{# SECRETf

SECRETg #}

## Title {#sec-a}

::: note
<!-- SECRETh --> Words. {#- SECRETi #}
:::

::: solution
So a --> b, SECRETj.
:::

[//]: # (SECRETk)

<p title="a">b <!-- SECRETl --></p>
""",
    "formulas": r"""
$$
x % SECRETa says that
+ y <!-- SECRETb -->
$$

::: solution
SECRETc
$$z$$
:::

$$ u {# SECRETd #} $$

::: instructor
NOTEa
:::
""",
    "jinja": """
{% macro key() %}
::: solution
SECRETa
:::
{% endmacro %}
{% set note %}NOTEa{% endset %}

{{ key() }}

::: instructor
{{ note }}
:::

::: solution
### SECRETb

{% include "answer.md" %}
:::

{% include "part.md" %}
""",
}
INCLUDED = "Words.\n\n::: solution\nSECRETincluded\n:::\n"
RESULTS = """
::: solution
::: figure {#fig-SECRETid}
{{ plot("secret.line", run("demo.line", slope=2), alt="SECRETalt", sliders={"slope": [1, 2]}) }}

SECRETcaption
:::

![SECRETimage](SECRETfile.svg)

{{ recipe("secret.answer") }}
:::
"""
KEYS = "x \n:-`$#>\\"
ALL_KEYS = KEYS + "\t;.<!{}[]()%*_~|'\"=/?@^0\u00a0—"
LOOK_ALIKES = dict(zip('aceopxy-:" ', "асеорху–：“\u00a0", strict=True))
EXHAUSTIVE = os.environ.get("SLIPS") == "all"


def slips(text):
    """A slip inside a word changes only that word, so most words are spared."""
    words = re.finditer(r"(?!solution|instructor|notes|draft|true)\b[A-Za-z]{3,}", text)
    spared = set() if EXHAUSTIVE else {n for w in words for n in range(w.start() + 1, w.end())}
    for at, sign in enumerate(text):
        if at in spared:
            continue
        before, after = text[:at], text[at + 1 :]
        keys = "x" if sign.isalpha() and before[-1:].isalpha() else KEYS
        keys = ALL_KEYS if EXHAUSTIVE else keys
        for typed in ("", sign * 2, sign.upper(), LOOK_ALIKES.get(sign, sign), *keys):
            yield before + typed + after
        yield from (before + key + sign + after for key in keys)
        yield before + after[:1] + sign + after[1:]
    lines = text.splitlines(keepends=True)
    for at, line in enumerate(lines):
        before, after = "".join(lines[:at]), "".join(lines[at + 1 :])
        for typed in ("", line * 2, line[:-1] + " ", line.lstrip(" "), "  " + line, "\t" + line):
            yield before + typed + after
        yield "".join([before, *lines[at + 1 : at + 2], line, *lines[at + 2 :]])
    for typed, made in (("--", "—"), ("--", "–"), ("-->", "→"), (":", "\u00a0:"), ('"', "”")):
        yield text.replace(typed, made)
        yield from (text[: m.start()] + made + text[m.end() :] for m in re.finditer(typed, text))


def students_tree(project, session):
    """None if the build would stop."""
    context = OutputContext(session)
    try:
        document = documents.read(context, session.course.lessons["one"], "en")
    except Mistake:
        return None
    if any(problem.severity == "error" for problem in context.diagnostics):
        return None
    return visible_to(STUDENT, document.body)


def leaks(project, path, text, front=""):
    session, found, built = project.session(), [], 0
    for slipped in (text, *sorted(set(slips(text)))):
        project.write(path, (front + slipped).encode())
        tree = students_tree(project, session)
        assert tree or slipped != text, project.problems()
        built += bool(tree)
        if tree and re.search("ECRET|OTE", repr(tree)):
            found.append(slipped)
    assert built > 20
    return found


@pytest.mark.parametrize("name", PARTS)
def test_no_slip_in_a_lesson_publishes_a_secret(project, name):
    project.write("content/01-one/answer.md", "SECRETanswer\n")
    project.write("content/01-one/part.md", INCLUDED)
    project.lesson("Words.")
    assert leaks(project, "content/01-one/en.md", PARTS[name], FRONT) == []


#: No line of it holds the word that its solution computes.
CELLS = """
```{python}
word = "open"
```

::: exercise
Do it.

::: solution
```{python}
word = "TERCES"[::-1]
print(word)
```
It is {{ cells.word }}.
:::
:::

```{python}
#| echo: false
print(word)
```
"""


def test_no_slip_around_a_cell_publishes_what_a_solution_computed(project):
    """Each slip that changes the code costs a run, so those are sampled."""
    project.lesson("Words.")
    session, built = project.session(), 0
    chosen = sorted(set(slips(CELLS)))
    codes = re.findall(r"(?s)```\{python\}\n.*?```\n", CELLS)
    other_code = [text for text in chosen if not all(code in text for code in codes)]
    chance = random.Random(os.environ.get("SLIPS_SEED", "0"))
    skipped = set(() if EXHAUSTIVE else chance.sample(other_code, len(other_code) - 40))
    for slipped in (CELLS, *(text for text in chosen if text not in skipped)):
        project.write("content/01-one/en.md", (FRONT + slipped).encode())
        tree = students_tree(project, session)
        assert tree or slipped != CELLS, project.problems()
        built += bool(tree)
        assert not re.search("ECRET|ERCES", repr(tree)), slipped
    assert built > 20


def test_no_slip_in_an_include_publishes_a_secret(project):
    project.lesson('{% include "part.md" %}\n\n' + INCLUDED)
    assert leaks(project, "content/01-one/part.md", INCLUDED) == []


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: One\ndraft: true\n---\nWords.\n",
        "---\ndraft: true\ntitle: One\n---\n\n---\n",
        "---\ntitle: One\nsummary: >\n  Words\ndraft: true\nduration: 5\n---\n",
    ],
)
def test_no_slip_publishes_a_draft(text):
    for slipped in set(slips(text)) - {text.replace("draft: true\n", "")}:
        try:
            assert read_front_matter(slipped, "en.md").draft, slipped
        except Mistake as error:
            assert all(isinstance(problem.place, Place) for problem in error.problems)


def test_no_sampled_slip_puts_a_secret_in_a_file(course):  # noqa: F811
    course.write("content/01-one/answer.md", "SECRETanswer\n")
    course.write("content/01-one/part.md", INCLUDED)
    # Each part's markers may now pair with another's.
    text = RESULTS + "".join(PARTS.values())
    chance = random.Random(os.environ.get("SLIPS_SEED", "0"))
    built = 0
    for slipped in (text, *chance.sample(sorted(set(slips(text))), 400 if EXHAUSTIVE else 30)):
        course.write("content/01-one/en.md", (FRONT + slipped).encode())
        formats = FORMAT.choices if EXHAUSTIVE or built < 3 else ("html", "notebook")
        try:
            course.build(*formats)
        except Mistake:
            assert slipped != text
            continue
        built += 1
        assert secrets(course, "site") == set(), slipped
    assert built > 3
