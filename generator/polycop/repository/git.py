"""Run git."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from polycop.diagnostics import Mistake, environment_problem

#: For the commits that Polycop makes itself, since CI has no author set.
_AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Polycop"), ("EMAIL", "polycop@example.invalid"))
}


class Git:
    """Git in one folder. `environment` holds variables such as GIT_INDEX_FILE."""

    def __init__(self, folder: Path, **environment: str | Path) -> None:
        self.folder = folder
        self._environment = _AUTHOR | {name: str(value) for name, value in environment.items()}

    def attempt(self, *arguments: str, given: str = "") -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=os.environ | self._environment,
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        except FileNotFoundError:
            hint = "install it from https://git-scm.com/downloads"
            raise Mistake(environment_problem("this command needs git", hint)) from None

    def __call__(self, *arguments: str, given: str = "", hint: str = "") -> str:
        done = self.attempt(*arguments, given=given)
        if done.returncode:
            raise failure(done, hint)
        return done.stdout.rstrip("\n")


def failure(done: subprocess.CompletedProcess[str], hint: str = "") -> Mistake:
    said = " ".join(done.stderr.split())
    return Mistake(environment_problem(f"git failed: {said}", hint or "mend that, then try again"))


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
