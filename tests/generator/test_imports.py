"""Imports run one way, from the commands down to the document."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from polycop.resources import PACKAGE

#: A package may import those of the rows above its own.
LAYERS = [
    {"diagnostics", "locks", "resources", "sentinels"},
    {"document", "results", "cache", "tables"},
    {"versions"},
    {"workers", "plotting"},
    {"read", "write", "engines", "analysis"},
    {"pipeline"},
    {"translations", "preview", "report", "importing"},
    {"exams"},
    {"checks", "repository"},
    {"commands"},
    {"cli"},
    {"__main__"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
MODULES = {
    path.relative_to(PACKAGE).with_suffix("").parts: path
    for path in PACKAGE.rglob("*.py")
    if path.relative_to(PACKAGE).parts[0] not in ("shipped", "vendor", "__init__.py")
}


def imports():
    """Each module with each one that it imports, wherever the statement stands."""
    for own, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    package, *used = (prefix + alias.name).split(".")
                    assert package != "figures", f"{path} knows a topic"
                    if package == "polycop" and used and used[0] != "__version__":
                        yield own, tuple(used if tuple(used) in MODULES else used[:-1])


def test_a_package_imports_only_the_layers_below_it():
    between = [(own, used) for own, used in imports() if used and own[0] != used[0]]
    assert between
    assert [(own, used) for own, used in between if RANK[used[0]] >= RANK[own[0]]] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {own: set() for own in MODULES}
    for own, used in imports():
        graph[own].add(used)
    assert len(list(TopologicalSorter(graph).static_order())) >= len(MODULES)


def test_the_steps_of_reading_and_the_engines_do_not_import_each_other():
    inner = [(own, used) for own, used in imports() if len(own) > 2 and len(used) > 2]
    between = [(own, used) for own, used in inner if own[0] == used[0] in ("read", "engines")]
    assert between
    assert [(own, used) for own, used in between if own[1] != used[1]] == []


def test_the_main_process_imports_no_heavy_library(project):
    project.lesson('$x$ {{ plot("demo.line", run("demo.line")) }}')
    script = (
        "import sys; from polycop.cli import polycop; polycop(['build'], standalone_mode=False);"
        "print(*{'matplotlib', 'numpy', 'sklearn', 'weasyprint'} & set(sys.modules), end='.')"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True)
    assert printed.splitlines()[-1] == "."
