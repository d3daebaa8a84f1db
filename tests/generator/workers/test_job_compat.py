"""The private names that jobs need stay in one module. A missing one never blames the author."""

import os
import random
import re
import sys

import numpy as np
import pytest

from polycop.diagnostics import Mistake
from polycop.resources import PACKAGE
from polycop.workers.job import compat
from tests.generator.private_names import borrowed_names


def test_no_other_module_uses_a_private_name_or_patches_a_class():
    for path in (PACKAGE / "workers/job").glob("*.py"):
        if path.name != "compat.py":
            source = path.read_text("utf-8")
            assert borrowed_names(source) == set(), path
            assert not re.findall(r"\b[A-Z]\w+\.\w+ = |method-assign", source), path


def test_numpy_takes_its_seeds_from_the_source_that_is_set(monkeypatch):
    module = np.random.bit_generator
    monkeypatch.setattr(module, "randbits", module.randbits)
    compat.set_numpy_seed_source(lambda bits: 7)
    assert np.random.default_rng().random() == np.random.default_rng(7).random()


def test_system_random_goes_through_the_wrapper(monkeypatch):
    monkeypatch.setattr(os, "urandom", os.urandom)
    monkeypatch.setattr(random, "_urandom", random._urandom)
    compat.wrap_urandom(lambda original: bytes)
    assert random.SystemRandom().getrandbits(64) == 0


def test_a_missing_name_of_python_blames_python(monkeypatch):
    monkeypatch.delattr(random, "_urandom")
    with pytest.raises(Mistake, match=f"does not work with Python {sys.version.split()[0]}"):
        compat.wrap_urandom(lambda original: original)


def test_a_missing_name_of_numpy_blames_numpy(project, monkeypatch, tmp_path_factory):
    code = "import numpy.random\ndel numpy.random.bit_generator.randbits"
    folder = tmp_path_factory.mktemp("site")
    (folder / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    project.lesson('{{ run("demo.line").value }}')
    with pytest.raises(Mistake, match="does not work with the numpy that is installed") as raised:
        project.build()
    assert "your course is not at fault" in raised.value.problems[0].hint
