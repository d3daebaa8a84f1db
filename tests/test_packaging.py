from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from polycop.repository.scaffold import COPIED, WORKFLOW

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def wheel_paths():
    files = WheelBuilder(str(ROOT)).recurse_included_files()
    return [Path(file.distribution_path) for file in files]


@pytest.mark.parametrize("folder", ["content", "figures", "report", "starter", "templates"])
def test_the_wheel_ships(folder, wheel_paths):
    # Hatchling skips a missing folder without a word.
    assert any(path.is_relative_to(f"polycop/shipped/{folder}") for path in wheel_paths)


@pytest.mark.parametrize("name", [WORKFLOW, *(f"starter/{name}" for name in COPIED)])
def test_the_wheel_ships_what_a_new_course_needs(name, wheel_paths):
    assert Path("polycop/shipped", name) in wheel_paths


def test_the_wheel_holds_one_package_and_no_bytecode(wheel_paths):
    assert {path.parts[0] for path in wheel_paths} == {"polycop"}
    assert not [path for path in wheel_paths if "__pycache__" in path.parts]
