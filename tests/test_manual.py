"""The manual's examples build, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from tests.project import Project

ROOT = Path(__file__).parent.parent
FENCE = re.compile(
    r"(?:(?:Add to|Create) `([^`]+)`:\n\n)?^(`{3,})(\w+)\n(.*?)^\2$", re.DOTALL | re.MULTILINE
)
RIDGE = """
import numpy as np

def compare(alpha=1, degree=1):
    x = np.arange(5.0)
    return {
        "ridge_r2": 0.8, "ols_r2": 0.7, "slope": 0.25, "rows": [{"alpha": 1, "r2": 0.8}],
        "x": x, "y": x, "grid": x, "fitted": x / (degree + alpha), "alpha": alpha,
        "test_rmse": 0.1 * degree, "explained": 0.5,
    }
"""


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return [code for _, _, kind, code in FENCE.findall(text) if kind == language]


def test_the_tutorial(project):
    course = project
    for path, _, kind, code in FENCE.findall((ROOT / "docs/tutorial.md").read_text("utf-8")):
        if kind != "sh":
            file = course.root / path
            course.write(path, (file.read_text("utf-8") + "\n" if file.exists() else "") + code)
            continue
        for program, *arguments in map(shlex.split, code.splitlines()):
            if program == "cd":
                course = Project.at(course.root / arguments[0])
            else:
                done = course.run(*arguments)
                assert done.returncode == 0, done.stderr
    assert "Полезна ли е правата" in course.page("first-line", "bg")
    assert 'class="notice"' not in course.page("first-line", "fr")


def test_cells(project):
    project.write("content/01-one/houses.csv", "area,price\n1,10\n2,20\n3,60\n")
    project.write(
        "content/01-one/en.md",
        "\n".join(
            [*examples("cells.md", "yaml")[:1], *examples("cells.md", "markdown")[:2]]
        ).encode(),
    )
    project.build()
    assert "cost under 20" in project.page()
    assert "It is 30" in project.page(edition="instructor")


def test_slides(project):
    project.lesson(examples("slides-and-notebooks.md", "markdown")[0])
    project.build("slides")
    assert "closest to 10 points" in project.pdf_text("en/one/slides.pdf")


def test_code_exercises(project):
    project.write("content/data/marks.csv", "hours,mark\n1,40\n2,50\n3,90\n")
    project.lesson(examples("code-exercises.md", "markdown")[0])
    project.build()
    assert "data-exercise" in project.page()


def test_the_references(project):
    static, sliding, *_ = examples("figures.md", "python")
    project.write("figures/ridge/experiments.py", RIDGE)
    project.write(
        "figures/ridge/plots.py",
        f"{static}\npath = curve\nfrom polycop.plotting import moving\n{sliding}",
    )
    words = ("observations", "fit", "area", "alpha", "degree", "test_rmse", "explained")
    project.write("figures/labels.toml", "[en]\n" + "".join(f'{w} = "{w}"\n' for w in words))
    project.write("figures/ridge/labels.toml", examples("figures.md", "toml")[0])
    project.write("content/glossary.toml", examples("authoring.md", "toml")[0])
    body = [
        *examples("authoring.md", "yaml"),
        "$$w$$ {#eq-ridge}",
        *examples("authoring.md", "markdown"),
        '{% set r = run("ridge.compare", alpha=1, degree=1) %}',
        examples("figures.md", "markdown")[0],
    ]
    project.write("content/01-one/en.md", "\n\n".join(body).encode())
    project.build()
    assert all(part in project.page() for part in ("Theorem", "explorer", "Question", "Table"))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
