"""Code to complete, as a page shows it. `templates/scripts/code.js` makes it an editor."""

import json
from collections.abc import Callable
from functools import cache

from markupsafe import Markup

from polycop.document.nodes import Starter
from polycop.document.page import Page
from polycop.resources import PACKAGE
from polycop.write import pyodide
from polycop.write.theme import Theme

_MODULES = ("write/student/checking.py", "write/student/browser.py")


def editor(
    node: Starter,
    listing: str,
    page: Page,
    theme: Theme,
    url: Callable[[str], str],
    attach: Callable[[str, bytes], str],
) -> str:
    """`listing` is its HTML as plain code, which stays if scripts do not run."""
    words, notebook = page.text_language.words, page.downloads.get("notebook")
    exercise = None
    if not node.lacks:
        script = f"const modules = {_modules()};\n" + theme.reader.theme_text(
            "scripts/python-worker.js"
        )
        exercise = {
            "key": node.key,
            "shape": node.shape,
            "before": node.before,
            "checks": node.checks.text if node.checks else "",
            "files": {
                name: attach(path.rpartition("/")[2], page.art.files[path])
                for name, path in node.files
            },
            "worker": attach("python.js", script.encode()),
            "python": url(pyodide.folder()),
            "words": {key[5:]: word for key, word in words.items() if key.startswith("code_")},
        }
    return theme.render(
        "editor.html",
        listing=Markup(listing),
        exercise=exercise and json.dumps(exercise, ensure_ascii=False),
        has_checks=bool(node.checks),
        lacks=node.lacks,
        notebook=notebook and url(notebook),
        words=words,
    )


@cache
def _modules() -> str:
    return json.dumps({f"polycop/{name}": (PACKAGE / name).read_text("utf-8") for name in _MODULES})
