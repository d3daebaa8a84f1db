"""Push the students' site, and nothing else, to a branch that GitHub Pages serves."""

import tempfile
from pathlib import Path

from polycop.diagnostics import mistake
from polycop.repository.git import Git

BRANCH = "gh-pages"
_REF = f"refs/heads/{BRANCH}"
_MESSAGE = "Publish the site built by Polycop"
#: GitHub commits this file itself when the site gets a domain of its own.
_DOMAIN = "CNAME"
_ACCESS = "check the address, and that you may push to it; in CI, that the token has not expired"


def push_site(site: Path, repository: str) -> bool:
    """Whether there was anything new.

    The branch holds one commit with no parent, so that what is withdrawn leaves no history.
    """
    with tempfile.TemporaryDirectory() as scratch:
        Git(Path(scratch))("init", "--quiet", "--bare")
        git = Git(site, GIT_DIR=scratch, GIT_WORK_TREE=site)
        # Neither the user's ignore rules nor their line endings apply to built files.
        git("-c", "core.autocrlf=false", "add", "--all", "--force")
        previous = _previous(git, repository)
        if previous and not (site / _DOMAIN).exists():
            git("update-index", "--index-info", given=git("ls-tree", previous, _DOMAIN))
        tree = git("write-tree")
        if previous and git("rev-parse", f"{previous}^{{tree}}") == tree:
            return False
        commit = git("commit-tree", "--no-gpg-sign", tree, "-m", _MESSAGE)
        lease = f"--force-with-lease={_REF}:{previous}"
        git("push", "--quiet", lease, "--", repository, f"{commit}:{_REF}", hint=_ACCESS)
    return True


def _previous(git: Git, repository: str) -> str:
    """The branch's commit, if it has one. Somebody's own work there is never replaced."""
    if not git("ls-remote", "--", repository, _REF, hint=_ACCESS):
        return ""
    git("fetch", "--quiet", "--", repository, _REF, hint=_ACCESS)
    others = ("--invert-grep", f"--grep=^{_MESSAGE}$", "FETCH_HEAD")
    if changed := git("log", "--format=", "--name-only", *others, "--", ".", f":!{_DOMAIN}"):
        name = changed.strip().splitlines()[0]
        message = f"the branch {BRANCH} has work that Polycop did not put there, such as {name}"
        raise mistake(message, hint="publish to an empty repository, or delete that branch first")
    return git("rev-parse", "FETCH_HEAD")
