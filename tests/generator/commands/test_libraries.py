"""The versions that a new course pins, and those that Polycop refuses."""

import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from polycop import versions as libraries
from polycop.diagnostics import Mistake
from polycop.repository.scaffold import NAMING_PYTHON


def test_a_new_course_pins_what_it_ran_with(project):
    assert project.run("new", "../new").returncode == 0
    made = project.root.parent / "new"
    own, *lines = (made / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    assert own.startswith("polycop @ ")
    assert all(not pin.url and pin.specifier == f"=={metadata.version(pin.name)}" for pin in pins)
    # Direct, indirect, and asked for by an extra of fontTools.
    assert {"scikit-learn", "numpy", "pyphen", "kiwisolver", "brotli"} <= {p.name for p in pins}
    assert "pytest" not in {pin.name for pin in pins}
    for name in NAMING_PYTHON:
        assert "{}.{}".format(*sys.version_info) in (made / name).read_text("utf-8")


def test_a_library_for_one_platform_is_pinned_for_it_alone(monkeypatch):
    marker = f'sys_platform == "{sys.platform}"'
    wanted = [f"jinja2; {marker}", "markupsafe", "click; sys_platform == 'other'"]
    monkeypatch.setattr(libraries, "requirements", lambda: wanted)
    assert libraries.pins() == [
        f"jinja2=={metadata.version('jinja2')} ; ({marker})",
        f"markupsafe=={metadata.version('markupsafe')}",
    ]


@pytest.mark.parametrize(
    "installed",
    ["matplotlib-3.10.9", "matplotlib-3.12.0rc1", "weasyprint-69.0", "markdown_it_py-9.0"],
)
def test_a_version_that_does_not_fit_is_not_blamed_on_the_author(
    project, installed, tmp_path, monkeypatch
):
    project.lesson("Text.")
    (tmp_path / "site" / f"{installed}.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    libraries.check_versions.cache_clear()
    with pytest.raises(Mistake) as raised:
        project.build()
    (problem,) = raised.value.problems
    assert problem.place is None
    assert f'pip install "{installed.split("-")[0].replace("_", "-")}>=' in problem.hint
