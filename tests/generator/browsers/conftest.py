"""One small course, built once and served, for the tests of phones and of other browsers."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.project import PLOTS, Project

DIAGRAM = """
def diagram(fig):
    ax = fig.add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[])
    ax.text(0.1, 0.5, "A first remark, of some length")
    ax.text(0.45, 0.5, "A second")
"""
LESSON = (
    r"""
A [term](term:slope) and $x^2$.

## Sliding

::: figure {#fig-sliders}
{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2, 3, 10 ** 10]}) }}

A line.
:::

::: example
::: figure {#fig-still}
{{ plot("demo.line", run("demo.line")) }}

The same line.
:::
:::

::: figure {#fig-diagram}
{{ plot("demo.diagram", alt="Words.") }}

A diagram.
:::

```{python}
#| label: fig-cell
#| fig-cap: Four panels.
import matplotlib.pyplot as plt
import numpy as np

x = np.loadtxt("../data/x.csv")
fig, axes = plt.subplots(1, 4, figsize=(14, 3), sharey=True)
for ax in axes:
    ax.plot(x)
    ax.set_title("A panel", fontsize=7)
```

```{python}
for n in range(90):
    print(n)
```

## Widths

$$ y = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p $$ {#eq-long}

$$ \frac{1}{ {{ range(22) | join(" + ") }} } $$ {#eq-whole}

| a | b |
|---|---|
| {{ "wide" * 30 }} | 1 |

::: quiz {#quiz-choice}
Which?

- [x] This
  > Because so.
- [ ] That
  > Because not.
:::

::: quiz {#quiz-number}
How many grams?

{{ answer(224) }}

> Weigh it.
:::

::: exercise {#ex-code .code}
```python
import numpy as np

print(np.arange(4).sum())
```
:::

## Regularisation

"""
    + "Filler.\n\n" * 30
)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("browsers"), languages=("en", "fr"))
    project.write("figures/demo/plots.py", PLOTS + DIAGRAM)
    project.write("content/data/x.csv", "1\n2\n6\n")
    entry = '[{0}]\nen = {{ term = "{0}", definition = "A." }}\n'
    entry += 'fr = {{ term = "{1}", definition = "B." }}\n'
    terms = [("slope", "pente"), *((f"t{n + 10}", f"t{90 - n}") for n in range(40))]
    project.write("content/glossary.toml", "".join(entry.format(*pair) for pair in terms))
    for code in ("en", "fr"):
        project.lesson(LESSON, code)
    with project.pool:
        project.build("html", "slides", "notebook")
    return project.root / "build" / "site"


@pytest.fixture(scope="session")
def served(small_site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=small_site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
