"""The files of a new course, and the record of them from which an upgrade starts."""

import io
import json
import sys
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from polycop import versions as libraries
from polycop.cache.dependencies import files_under
from polycop.resources import SHIPPED

WORKFLOW = ".github/workflows/pages.yml"
#: Polycop's files as the course last received them, unedited.
ORIGINAL = ".polycop-original.zip"
COPIED = (".gitignore", ".gitlab-ci.yml", "Makefile", "README.md")
FRAME = (*COPIED, WORKFLOW, "requirements.txt")
#: These name a Python, which must be the one that the pinned libraries were chosen for.
NAMING_PYTHON = (WORKFLOW, ".gitlab-ci.yml", "Makefile")
_PYTHON_AS_SHIPPED = "3.13"
#: It keeps the author's lines apart from ours, so that git can merge an upgrade.
_OWN_LIBRARIES = "# Add yours below."


def course_files(course: Path) -> dict[str, bytes]:
    """The lessons and figures of the course in a folder."""
    return {
        path.relative_to(course).as_posix(): path.read_bytes()
        for part in ("content", "figures")
        for path in files_under(course / part)
    }


def frame_files() -> dict[str, bytes]:
    """What builds and publishes any course."""
    texts = {name: (SHIPPED / "starter" / name).read_text("utf-8") for name in COPIED}
    texts[WORKFLOW] = (SHIPPED / WORKFLOW).read_text("utf-8")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    for name in NAMING_PYTHON:
        texts[name] = texts[name].replace(_PYTHON_AS_SHIPPED, python)
    note = f"# The libraries that this course started with, on Python {python}."
    texts["requirements.txt"] = "\n".join(
        [f"polycop @ {installed_from()}", "", note, *libraries.pins(), "", _OWN_LIBRARIES, ""]
    )
    return {name: text.encode() for name, text in texts.items()}


def archived(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same archive."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()


def installed_from() -> str:
    """Where this Polycop was installed from. Its bare name could fetch somebody else's package."""
    installed = next(iter(metadata.distributions(name="polycop")), None)
    record = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return str(record.get("url", SHIPPED.as_uri()))
