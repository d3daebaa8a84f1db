"""A result is never stale, however the experiment came by its input."""

import contextlib
import py_compile
import socketserver
import sqlite3
import sysconfig
import threading
import time

import pytest

from tests.generator.reading import text
from tests.project import Project

BY_PATH = """
    from importlib import util
    spec = util.spec_from_file_location("helper", "helper.py")
    spec.loader.exec_module(module := util.module_from_spec(spec))
    value = module.VALUE
"""
OPTIONAL = """
    try:
        from figures.demo.extra2 import VALUE as value
    except ImportError:
        value = 1
"""


@pytest.mark.parametrize(
    ("code", "path", "contents"),
    [
        (BY_PATH, "helper.py", ["VALUE = 1", "VALUE = 2"]),
        (OPTIONAL, "figures/demo/extra{}.py", ["", "VALUE = 2"]),
        ("    value = os.path.getsize('notes')", "notes", ["a", "aa"]),
        ("    value = len(glob.glob('*.csv'))", "{}.csv", ["", ""]),
        ("    value = len(glob.glob('../*.csv'))", "../{}.csv", ["", ""]),
        ("    value = int(subprocess.check_output(['cat', 'notes']))", "notes", ["1", "2"]),
    ],
    ids=["module by path", "optional module", "size", "root listing", "outer listing", "program"],
)
def test_a_change_of_input_reruns_the_experiment(project, monkeypatch, code, path, contents):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    source = f"import glob, os, subprocess\ndef line():\n{code}\n    return dict(value=value)"
    project.write("figures/demo/experiments.py", source)
    for value, content in enumerate(contents, 1):
        project.write(path.format(value), content)
        assert text(project, '{{ run("demo.line").value }}') == str(value)


def test_a_course_in_the_users_cache_folder_is_watched(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    project = Project(tmp_path / ".cache" / "course")
    with project.pool:
        assert text(project, '{{ run("demo.line").k }}') == "12"
        project.replace("figures/demo/experiments.py", "12", "13")
        assert text(project, '{{ run("demo.line").k }}') == "13"


IMPORTS = "import ctypes, glob, multiprocessing, os, pathlib, sqlite3, subprocess, sys\n"
READ = "def read(path):\n    return int(open(path).read())\n"
#: Reads a file with the C library, as a compiled package would.
NATIVE = """
def native(path):
    libc, buffer = ctypes.CDLL(None), ctypes.create_string_buffer(9)
    libc.read(libc.open(os.fsencode(path), 0), buffer, 8)
    return int(buffer.value)
"""
#: An expression, and the file that it reads. OUT is a folder outside the course, and the home.
READS = {
    "other folder": ("int(subprocess.check_output('cat v', cwd='OUT', shell=True))", "OUT/v"),
    "shell": ("int(os.popen('cat $HOME/v').read())", "OUT/v"),
    "user's cache": ("read(os.path.expanduser('~/.cache/set/v'))", "OUT/.cache/set/v"),
    "fork": ("multiprocessing.get_context('fork').Pool(1).map(read, ['OUT/v'])[0]", "OUT/v"),
    "spawn": ("multiprocessing.get_context('spawn').Pool(1).map(read, ['OUT/v'])[0]", "OUT/v"),
    "build folder": ("read('build/v')", "build/v"),
    "hidden file": ("read('.v')", ".v"),
    "module outside": ("sys.path.append('OUT') or __import__('v').V", "OUT/v.py"),
    "compiled, in the course": ("native(''.join(['no', 'tes/', chr(118)]))", "notes/v"),
    "compiled, named": ("native('OUT/v')", "OUT/v"),
    "compiled, f-string": ("native(f'OUT/v{len([])}.bin')", "OUT/v0.bin"),
    "compiled, built": ("ctypes.CDLL(None) and native(pathlib.Path.home() / 'v')", "OUT/v"),
    "compiled, argument": ("native(path)", "OUT/given"),
}  # fmt: skip


@pytest.mark.parametrize(("expression", "path"), READS.values(), ids=READS)
def test_a_read_is_noticed_wherever_the_file_lies(
    project, tmp_path_factory, monkeypatch, expression, path
):
    outside = str(tmp_path_factory.mktemp("outside"))
    monkeypatch.setenv("HOME", outside)
    source = f"{IMPORTS}{READ}{NATIVE}\ndef line(path):\n    return dict(value={expression})"
    project.write("figures/demo/experiments.py", source.replace("OUT", outside))
    for value in ("111", "222"):
        project.write(path.replace("OUT", outside), f"V = {value}" if ".py" in path else value)
        lesson = f'{{{{ run("demo.line", path="{outside}/given").value }}}}'
        assert text(project, lesson) == value


@pytest.mark.parametrize("name", ["fork", "spawn", "compiled, named", "user's cache"])
def test_prose_reruns_nothing_whose_reads_are_known(project, tmp_path_factory, monkeypatch, name):
    outside = str(tmp_path_factory.mktemp("outside"))
    monkeypatch.setenv("HOME", outside)
    expression, path = (part.replace("OUT", outside) for part in READS[name])
    project.write(path, "1")
    source = f"{IMPORTS}{READ}{NATIVE}\ndef line():\n    return dict(value={expression})"
    project.write("figures/demo/experiments.py", source)
    text(project, '{{ run("demo.line").value }}')
    assert text(project, 'Now {{ run("demo.line").value }}') == "Now 1"
    assert project.ran == {}


def test_a_database_is_read_by_compiled_code(project, tmp_path_factory):
    database = tmp_path_factory.mktemp("outside") / "marks.db"
    query = f"sqlite3.connect('file:{database}?mode=ro', uri=True).execute('select sum(x) from t')"
    source = f"import sqlite3\ndef line():\n    return dict(value={query}.fetchone()[0])"
    project.write("figures/demo/experiments.py", source)
    with contextlib.closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("create table t (x)")
        for total in ("1", "2"):
            connection.execute("insert into t values (1)")
            assert text(project, '{{ run("demo.line").value }}') == total


def test_a_variable_of_the_environment_is_an_input(project):
    source = "import os\ndef line():\n    return dict(value=os.getenv('ROWS', 'none'))"
    project.write("figures/demo/experiments.py", source)
    project.lesson('={{ run("demo.line").value }}=')
    for environment, shown in (({}, "none"), ({"ROWS": "few"}, "few"), ({"ROWS": "all"}, "all")):
        project.run("build", "--format", "html", env=environment)
        assert f"={shown}=" in project.page()


def test_code_that_reads_the_date_runs_again_the_next_day(project, monkeypatch):
    source = "import datetime\ndef line():\n    return dict(value=datetime.date.today().year)"
    project.write("figures/demo/experiments.py", source)
    project.lesson('{{ run("demo.line").value }}')
    project.build()
    project.build()
    assert project.ran == {}
    monkeypatch.setattr(time, "strftime", lambda *_: "tomorrow")
    project.build()
    assert project.ran == {"experiment demo.line()": "the date changed"}


def test_data_from_the_network_is_fetched_at_each_build(project):
    answers = iter([b"1", b"1", b"2", b"2"])

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.sendall(next(answers))

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        call = f"socket.create_connection({server.server_address}).recv(1)"
        source = f"import socket\ndef line():\n    return dict(value=int({call}))"
        project.write("figures/demo/experiments.py", source)
        shown = [text(project, '{{ run("demo.line").value }}') for _ in range(2)]
        server.shutdown()
    assert shown == ["1", "2"]
    assert str(project.warnings[0].place) == "figures/demo/experiments.py:3"


def test_a_package_installed_again_under_one_version_is_noticed(project, tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    packages = sysconfig.get_path("purelib", "posix_user", {"userbase": str(home)})
    environment = {"PYTHONUSERBASE": str(home), "PYTHONPATH": packages}
    source = "import lab\ndef line():\n    return dict(value=lab.V)"
    project.write("figures/demo/experiments.py", source)
    project.lesson('={{ run("demo.line").value }}=')
    for value in (11, 222):
        project.write(f"{packages}/lab/__init__.py", f"V = {value}")
        py_compile.compile(f"{packages}/lab/__init__.py")
        project.run("build", "--format", "html", env=environment)
        assert f"={value}=" in project.page()
