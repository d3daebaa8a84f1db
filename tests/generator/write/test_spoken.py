"""What Chromium's accessibility tree holds of formulas, on a page and on a deck."""

import pytest

from tests.project import Project

LESSON = r"""
## Choosing $\lambda$ {#sec-a}

::: key
Take $x^2 \in \mathbb{R}$, $\mathbf{v}$ and $\mathcal{L}$, with [its $R^2$](#sec-a).

$$
\begin{align}
a &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \label{eq-a} \\ b &= 3 \nonumber \\ c &= 4 \label{eq-c}
\end{align}
$$
:::

| $n_1$ | b |
|---|---|
| 0 | 1 |

::: deeper {title="Why $p$"}
Text.
:::

::: quiz {#quiz-a title="On $q$"}
- [x] $y^2$
  > Yes.
- [ ] None
  > No.
:::
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("spoken"))
    project.lesson(LESSON, front=r"title: On $\mu$")
    with project.pool:
        project.build("html", "slides")
    return project.root / "build/site/en/one"


def tree(page):
    """Each node's role, its name, and all the text below it."""
    found = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    nodes = {node["nodeId"]: node for node in found}

    def text(node):
        if node["role"]["value"] == "StaticText":
            return node["name"]["value"]
        return "".join(text(nodes[one]) for one in node["childIds"] if one in nodes)

    return {
        (node["role"]["value"], " ".join(node["name"]["value"].split()), text(node))
        for node in found
        if not node["ignored"] and "name" in node
    }


@pytest.mark.parametrize("file", ["index.html", "slides.html"])
def test_formulas_are_read(browser, folder, file):
    page = browser.new_page()
    page.goto((folder / file).as_uri())
    nodes = tree(page)
    for _ in range(8 if file == "slides.html" else 0):
        page.keyboard.press("ArrowRight")
        nodes |= tree(page)
    page.close()
    names = {(role, name) for role, name, _ in nodes}
    assert ("heading", "On μ") in names
    assert any(role == "heading" and name.endswith("Choosing λ") for role, name in names)
    formulas = {text for role, _, text in nodes if role == "MathMLMath"}
    assert {"𝑥2∈ℝ", "𝐯", "ℒ", "𝑎=(12)(1.1)𝑏=3𝑐=4(1.2)"} <= formulas
    assert "𝜆" not in formulas
    if file == "index.html":
        assert {
            ("link", "its R²"),
            ("link", "1 On μ"),
            ("columnheader", "n₁"),
            ("DisclosureTriangle", "Going deeper Why p"),
            ("group", "Question 1.1 On q"),
            ("radio", "y²"),
        } <= names
