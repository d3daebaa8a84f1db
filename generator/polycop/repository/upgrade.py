"""Bring this release's files into a course that was copied from an earlier one.

Git does the merging: what changed between the two releases becomes a commit, which is
cherry-picked. That needs no shared history, so the course may have moved to another repository.
"""

import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from polycop.diagnostics import Place, mistake
from polycop.read.load.course import lesson_name
from polycop.repository import scaffold
from polycop.repository.git import Git, failure, write_files
from polycop.repository.scaffold import ORIGINAL
from polycop.resources import SHIPPED


class Upgrade(Struct, frozen=True):
    """Paths are from the course's root."""

    changed: tuple[str, ...]
    #: The files in which the instructor and the release changed the same lines.
    conflicts: tuple[str, ...]
    new_lessons: tuple[str, ...]


def upgrade(root: Path, original: Path | None) -> Upgrade:
    """`original` is an unedited copy of the course, for one that has no record of it."""
    git = Git(root)
    _require_committed(git)
    old = _files_in(original) if original else _recorded(root)
    shipped = scaffold.course_files(SHIPPED)
    if not _lesson_folders(old).keys() & _lesson_folders(shipped).keys():
        # The starter's lesson is only an example, which its owner replaces.
        old, shipped = {name: old[name] for name in scaffold.FRAME if name in old}, {}
    new = shipped | scaffold.frame_files()
    own = _lesson_folders(dict.fromkeys(git("ls-files", "-z").split("\0"), b""))
    fresh = {n: f for n, f in _lesson_folders(new).items() if n not in _lesson_folders(old)}
    folders = fresh | own
    base = _commit(git, _moved(old, folders))
    change = _commit(git, _moved(new, folders), "-p", base)
    done = git.attempt("cherry-pick", "--no-commit", change)
    if done.returncode and not _unmerged(git):
        raise failure(done)
    _keep_own_choices(git)
    (root / ORIGINAL).write_bytes(scaffold.archived(new))
    git("add", "--force", "--", ORIGINAL)
    changed = git("diff", "--cached", "--name-only", "--relative", "-z").split("\0")
    return Upgrade(
        tuple(name for name in changed if name not in ("", ORIGINAL)),
        tuple(_unmerged(git)),
        tuple(name for name in fresh if name not in own),
    )


def _require_committed(git: Git) -> None:
    if git.attempt("rev-parse", "HEAD").returncode:
        hint = 'start one with: git init && git add --all && git commit -m "My course"'
        raise mistake("an upgrade needs the course to be in a git repository", hint=hint)
    whole = git("status", "--porcelain", "--untracked-files=no")
    if whole or git("status", "--porcelain", "--untracked-files=all", "--", "content", "figures"):
        hint = "commit them first, so that the upgrade can be undone; git status lists them"
        raise mistake("the course has changes that are not committed", hint=hint)


def _files_in(folder: Path) -> dict[str, bytes]:
    if not (files := scaffold.course_files(folder)):
        raise mistake(f"{folder} is not a course", hint="give a folder made by polycop new")
    return files | {n: (folder / n).read_bytes() for n in scaffold.FRAME if (folder / n).is_file()}


def _recorded(root: Path) -> dict[str, bytes]:
    try:
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(root / ORIGINAL) as archive:
            # Extracting keeps every name inside the folder.
            archive.extractall(scratch)
            paths = (path for path in Path(scratch).rglob("*") if path.is_file())
            return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}
    except (FileNotFoundError, zipfile.BadZipFile):
        hint = (
            "make an unedited copy with the Polycop that requirements.txt names (make build, then "
            ".venv/bin/polycop new ../original, with --full if you used it), then run: "
            "polycop upgrade --original ../original"
        )
        message = "this record of what the course was copied from is missing or damaged"
        raise mistake(message, Place(ORIGINAL), hint) from None


def _lesson_folders(files: Mapping[str, bytes]) -> dict[str, str]:
    """Each folder of `content/` by its name, which stays the same when lessons are renumbered."""
    paths = (name.split("/") for name in files)
    return {lesson_name(path[1]): path[1] for path in paths if path[0] == "content" and path[2:]}


def _moved(files: Mapping[str, bytes], folders: Mapping[str, str]) -> dict[str, bytes]:
    """With each lesson in the instructor's folder for it, and without those that they removed."""
    moved = {}
    for name, data in files.items():
        match name.split("/", 2):
            case ["content", folder, rest]:
                if own := folders.get(lesson_name(folder)):
                    moved[f"content/{own}/{rest}"] = data
            case _:
                moved[name] = data
    return moved


def _commit(git: Git, files: Mapping[str, bytes], *parents: str) -> str:
    """A commit on no branch, with these files at the course's place in the repository."""
    prefix, store = git("rev-parse", "--show-prefix"), git("rev-parse", "--absolute-git-dir")
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "tree")
        write_files(tree / prefix, files)
        apart = Git(tree, GIT_DIR=store, GIT_WORK_TREE=tree, GIT_INDEX_FILE=Path(scratch, "index"))
        apart("add", "--all", "--force")
        return apart("commit-tree", "--no-gpg-sign", apart("write-tree"), *parents, "-m", "Polycop")


def _unmerged(git: Git) -> dict[str, set[str]]:
    """The files in conflict, each with the sides that have it: 1 base, 2 ours, 3 theirs."""
    sides: dict[str, set[str]] = {}
    for entry in filter(None, git("ls-files", "--unmerged", "-z").split("\0")):
        about, _, name = entry.partition("\t")
        sides.setdefault(name, set()).add(about[-1])
    return sides


def _keep_own_choices(git: Git) -> None:
    """A file that the instructor deleted stays deleted. A translation record is no text to merge:
    theirs stays, so that `polycop translations` shows the corrections as changes to review."""
    for name, sides in _unmerged(git).items():
        if "2" not in sides:
            git("--literal-pathspecs", "rm", "--quiet", "--force", "--", name)
        elif name.endswith("/translations.json"):
            git("--literal-pathspecs", "checkout", "HEAD", "--", name)
