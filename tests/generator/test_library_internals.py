"""What a library does not document is used in one module, and is never blamed on the author."""

import ast
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from polycop import sentinels
from polycop.resources import PACKAGE

#: The modules that any of ours may import. The others are for the modules named compat.
PUBLIC = {
    "weasyprint": "",
    "pydyf": "pydyf",
    "jinja2": "jinja2 jinja2.ext jinja2.lexer jinja2.sandbox",
    "markdown_it": "markdown_it markdown_it.token markdown_it.rules_block markdown_it.rules_core "
    "markdown_it.rules_inline",
    "mdit_py_plugins": "mdit_py_plugins.footnote",
    "pybtex": "pybtex.database pybtex.exceptions",
    "pylatexenc": "pylatexenc",
    "PIL": "PIL PIL.Image",
    "pypdf": "pypdf pypdf.generic pypdf.errors",
}
NAMED_TUPLE = {"_replace", "_asdict", "_fields", "_make"}
SOURCES = {
    name: path.read_text("utf-8")
    for path in PACKAGE.rglob("*.py")
    if not (name := path.relative_to(PACKAGE).as_posix()).startswith(("shipped/", "vendor/"))
}


def undocumented_imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = getattr(node, "module", alias.name)
                public = PUBLIC.get(module.partition(".")[0])
                if public is not None and (module not in public.split() or alias.name[0] == "_"):
                    yield f"{module}: {alias.name}"


def private_names(source):
    """Those read from another object than self, or spelt as a string."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") not in ("self", "cls"):
            name = node.attr
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = node.value
        else:
            continue
        if re.fullmatch(r"_[a-z]\w+|__jinja\w+", name):
            yield name


def test_the_search_finds_what_it_looks_for():
    source = "import weasyprint, PIL\nfrom jinja2.parser import Parser\na._box, self._own, '_x_y'"
    assert list(undocumented_imports(source)) == ["weasyprint: weasyprint", "jinja2.parser: Parser"]
    assert set(private_names(source)) == {"_box", "_x_y"}


def test_only_compat_modules_use_a_librarys_internals():
    theirs = {
        name
        for library in PUBLIC
        for path in Path(find_spec(library).origin).parent.rglob("*.py")
        for name in re.findall(r"\b_\w+", path.read_text("utf-8"))
    }
    ours = set(re.findall(r"(?:def |self\.)(_\w+)(?:\(.*\).*:$|[:,]| =)", other_code(), re.M))
    found = []
    for name, source in SOURCES.items():
        if Path(name).name != "compat.py":
            found += [(name, one) for one in undocumented_imports(source)]
            # Some of matplotlib's private names are spelt like these libraries'.
            if "matplotlib" not in name:
                names = set(private_names(source)) & theirs - ours - NAMED_TUPLE
                found += [(name, one) for one in names]
    assert found == []


def other_code():
    return "\n".join(code for name, code in SOURCES.items() if Path(name).name != "compat.py")


@pytest.mark.parametrize(
    ("library", "module", "damage"),
    [
        ("jinja2", "jinja2", "del module.Undefined._fail_with_undefined_error"),
        ("markdown-it-py", "markdown_it", "del module.MarkdownIt.normalizeLink"),
        ("pybtex", "pybtex.database.input.bibtex", "del module.LowLevelParser"),
        ("weasyprint", "weasyprint.layout.block", "del module._linebox_layout"),
        ("weasyprint", "weasyprint.layout.block", "module._in_flow_layout = lambda a, b: 0"),
        ("weasyprint", "weasyprint.document", "module.Page._page_box = property(None, print)"),
    ],
)
def test_a_name_that_is_gone_is_not_blamed_on_the_author(project, library, module, damage):
    project.lesson("Text [@a].")
    project.write("content/references.bib", "@book{a, author={B, C}, title={D}, year=2000}")
    start = f"import importlib\nmodule = importlib.import_module({module!r})\n"
    site = project.root.parent / "site"
    site.mkdir()
    (site / "sitecustomize.py").write_text(start + damage)
    run = project.run("build", env={"PYTHONPATH": str(site)})
    assert run.returncode == 1
    assert f"Polycop does not work with the {library} that is installed" in run.stderr
    assert "your course is not at fault" in run.stderr
    assert "Traceback" not in run.stderr


def test_each_sentinel_is_in_the_table_and_has_one_meaning():
    written = re.compile(r"(?i)\\ufd[de][0-9a-f]|0xfd[de][0-9a-f]|[\ufdd0-\ufdef]")
    assert [name for name, source in SOURCES.items() if written.search(source)] == ["sentinels.py"]
    table = {name: value for name, value in vars(sentinels).items() if name.isupper()}
    characters = "".join(value for name, value in table.items() if name != "RESERVED")
    assert len(set(characters)) == len(characters)
