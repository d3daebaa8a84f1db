"""The code that students read runs without a warning, which pytest would make an error."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECIPES = sorted([*ROOT.glob("figures/*/recipes/*.py"), *ROOT.glob("starter/*/*/recipes/*.py")])


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: f"{path.parts[-3]}.{path.stem}")
def test_a_recipe_prints_its_result_and_no_warning(path, monkeypatch, capsys):
    monkeypatch.chdir(path.parents[3] / "content")
    runpy.run_path(str(path))
    printed = capsys.readouterr()
    assert printed.out
    assert not printed.err
