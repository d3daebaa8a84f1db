"""polycop new"""

import json
import shutil
import sys
from importlib import metadata
from pathlib import Path

import click

from polycop import versions as libraries
from polycop.cache.dependencies import files_under
from polycop.diagnostics import Mistake, Place, Problem
from polycop.resources import SHIPPED

WORKFLOW = ".github/workflows/pages.yml"
FRAME = (".gitignore", ".gitlab-ci.yml", "Makefile", "README.md")
#: These name a Python, which must be the one that the pinned libraries were chosen for.
NAMING_PYTHON = (WORKFLOW, ".gitlab-ci.yml", "Makefile")
PYTHON_AS_SHIPPED = "3.13"


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--full", is_flag=True, help="Copy the whole shipped course, not a single lesson.")
def command(folder: Path, full: bool) -> None:
    """Start a course in DIR, ready to build and to publish."""
    libraries.check_versions()
    course = SHIPPED if full else SHIPPED / "starter"
    sources = {
        path.relative_to(course).as_posix(): path
        for part in ("content", "figures")
        for path in files_under(course / part)
    }
    sources |= {name: SHIPPED / "starter" / name for name in FRAME}
    sources[WORKFLOW] = SHIPPED / WORKFLOW
    if taken := [name for name in (*sources, "requirements.txt") if (folder / name).exists()]:
        hint = "choose a new or empty folder"
        raise Mistake(
            *(Problem("this file exists", Place(str(folder / n)), hint) for n in taken[:5])
        )
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    for name in NAMING_PYTHON:
        text = (folder / name).read_text("utf-8").replace(PYTHON_AS_SHIPPED, python)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    origin = _origin()
    note = f"# The libraries that this course started with, on Python {python}. Add yours."
    lines = [f"polycop @ {origin}", "", note, *libraries.pins(), ""]
    (folder / "requirements.txt").write_text("\n".join(lines), encoding="utf-8")
    click.echo(f"Started a course in {folder}. To see it:\n  polycop serve {folder}")
    if "file:" in origin:
        click.echo("To publish from CI, first put Polycop's git address in requirements.txt.")


def _origin() -> str:
    """Where this Polycop was installed from. Its bare name could fetch somebody else's package."""
    installed = next(iter(metadata.distributions(name="polycop")), None)
    record = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return str(record.get("url", SHIPPED.as_uri()))
