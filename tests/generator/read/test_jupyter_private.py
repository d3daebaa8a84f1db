"""What nbgrader, Otter and tags keep from students never reaches them."""

import io
import json
import random
import zipfile

import pytest
from pypdf import PdfReader

from polycop.cache.notebook_file import read_notebook
from polycop.read.jupyter.private import separated
from polycop.read.sources import located
from tests.generator.ipynb import PATH, code, encoded, markdown, raw, save

ANSWER = {"nbgrader": {"solution": True}}
NBGRADER = "def f(x):\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION"
TESTS = "assert f\n### BEGIN HIDDEN TESTS\nassert 'SECRET'\n### END HIDDEN TESTS"
PROMPT = """
# BEGIN SOLUTION NO PROMPT
y = 'SECRET'
# END SOLUTION
''' # BEGIN PROMPT
y = ...
'''; # END PROMPT
"""


def otter(name, *cells):
    return [raw(f"# BEGIN {name}"), *cells, raw(f"# END {name}")]


def question(*cells):
    return otter("QUESTION", markdown("Ask."), *cells)


#: Cells, and what the tool leaves of them for students.
CASES = {
    "tag": ([code("print('SECRET')", "solution"), markdown("# SECRET", "Solutions")], []),
    "note": ([markdown("SECRET", "instructor")], []),
    "region": (
        [code(NBGRADER, **ANSWER)],
        ["def f(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"],
    ),
    "whole": ([code("'SECRET'", **ANSWER)], ["# YOUR CODE HERE\nraise NotImplementedError()"]),
    "written": ([markdown("SECRET", **ANSWER)], ["YOUR ANSWER HERE"]),
    "tests": ([code("f = 1"), code(TESTS)], ["f = 1", "assert f"]),
    "scheme": (
        [markdown("Go.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===")],
        ["Go."],
    ),
    "lines": (
        question(
            *otter("SOLUTION", code("a = 1\nb, c = 'SECRET', a # SOLUTION\n'SECRET' # SOLUTION"))
        ),
        ["Ask.", "a = 1\nb, c = ...\n..."],
    ),
    "keyword": (question(*otter("SOLUTION", code("dict(SECRET=1) # SOLUTION"))), ["Ask.", "..."]),
    "prompt": (question(*otter("SOLUTION", code(PROMPT))), ["Ask.", "y = ..."]),
    "response": (
        question(*otter("SOLUTION", markdown("SECRET"))),
        ["Ask.", "*Type your answer here, replacing this text.*"],
    ),
    "own prompt": (
        question(*otter("PROMPT", markdown("Here.")), *otter("SOLUTION", markdown("SECRET"))),
        ["Ask.", "Here."],
    ),
    "included": (
        question(
            *otter("SOLUTION", code("'SECRET' # SOLUTION"), markdown("Now.", "otter_include"))
        ),
        ["Ask.", "...", "Now."],
    ),
    "checks": (question(*otter("TESTS", code("# HIDDEN\n'SECRET'"))), ["Ask."]),
    "ignored": ([code("## Ignore ##\n'SECRET'"), code("1 # SOLUTION\n'SECRET' # IGNORE")], ["..."]),
    "settings": ([raw("# ASSIGNMENT CONFIG\nseed: SECRET")], []),
    "fenced": (
        [markdown("```otter\n# BEGIN SOLUTION\n```\nSECRET\n```otter\n# END SOLUTION\n```\nOn.")],
        ["*Type your answer here, replacing this text.*", "On."],
    ),
    "old": (
        [
            markdown("Ask.\n```\nBEGIN QUESTION\nname: q\n```"),
            markdown("**SOLUTION:** SECRET"),
            code("## Hidden Test ##\n'SECRET'"),
        ],
        ["Ask."],
    ),
}


def public(*cells):
    """What students get of each cell. None if the build stops."""
    parts, slips = separated(read_notebook(encoded(*cells), PATH))
    if any(slip.is_error for slip in slips):
        return None
    return [part.text for part in parts if not part.block]


@pytest.mark.parametrize("name", CASES)
def test_students_get_what_the_tool_would_leave(name):
    cells, left = CASES[name]
    assert public(*cells) == left


@pytest.mark.parametrize(
    "typed",
    [
        "x = solve(a, b)  # solution",
        "# Find solution\n# End of the solution\n# exact solution\nSOLUTION = 1",
        "# Ignore warnings\nimport os",
        "# Begin simulation\n# start solving",
    ],
)
def test_ordinary_comments_are_no_markers(typed):
    assert public(code(typed)) == [typed]


def slips_of(marker, rng):
    for at, sign in enumerate(marker):
        yield marker[:at] + marker[at + 1 :]
        yield marker[:at] + rng.choice("aX_ ") + marker[at + 1 :]
        yield marker[:at] + marker[at + 1 : at + 2] + sign + marker[at + 2 :]
    yield from (marker.lower(), marker.title(), marker + "S", marker + ":", marker + " 1")


MARKERS = [
    *(f"{end} {name}" for end in ("BEGIN", "END") for name in ("SOLUTION", "HIDDEN TESTS")),
    *("BEGIN MARK SCHEME", "END MARK SCHEME", "BEGIN TESTS", "END TESTS", "BEGIN QUESTION"),
    *("SOLUTION", "solution", "instructor", "IGNORE", "ASSIGNMENT CONFIG"),
]


@pytest.mark.parametrize(
    "name", [name for name in CASES if name not in ("old", "whole", "written")]
)
def test_no_slip_in_one_marker_or_in_all_gives_a_secret_away(name):
    rng, text = random.Random(name), json.dumps(CASES[name][0])
    text = text.replace(json.dumps(ANSWER)[1:-1], '"nbgrader": {}')
    tried = 0
    for marker in (marker for marker in MARKERS if marker in text):
        for slip in slips_of(marker, rng):
            for typed in (text.replace(marker, slip, 1), text.replace(marker, slip)):
                tried += 1
                assert "SECRET" not in str(public(*json.loads(typed))), slip
    assert tried


def test_a_cell_of_the_wrong_type_or_a_lost_one_stops_the_build():
    cells = question(*otter("SOLUTION", markdown("SECRET")))
    for at in (2, 4):
        assert public(*cells[:at], *cells[at + 1 :]) is None
        for kind in ("markdown", "code"):
            assert public(*cells[:at], cells[at] | {"cell_type": kind}, *cells[at + 1 :]) is None


def test_a_slip_is_shown_at_its_cell_and_line(project):
    save(project, "# T", code("a = 1\n### BEGIN SOLUTON\nb = 2\n### END SOLUTON"))
    problem, line = located(project.problems()[0], project.root)
    assert (str(problem.place), line) == (f"{PATH}, cell 2, line 2", "### BEGIN SOLUTON")


def readable(path, data):
    if path.endswith(".pdf"):
        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
    if path.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return " ".join(readable(name, archive.read(name)) for name in archive.namelist())
    return data.decode(errors="replace")


def test_no_secret_reaches_the_site_in_any_format(project):
    groups = [cells for cells, _ in CASES.values()]
    random.Random(1).shuffle(groups)
    cells = [cell for group in groups for cell in group]
    stored = code("y") | {"outputs": [{"output_type": "stream", "text": "SECRET"}]}
    save(project, *cells, "## End", stored, code("f"))
    project.build("html", "pdf", "slides", "notebook")
    files = {path: readable(path, data) for path, data in project.output().items()}
    assert [path for path, text in files.items() if "SECRET" in text and "/site/" in path] == []
    assert "SECRET" in project.page(edition="instructor")
    (notebook,) = (text for path, text in files.items() if path.endswith("site/en/one.ipynb"))
    typed = [
        "".join(c["source"]) for c in json.loads(notebook)["cells"] if c["cell_type"] == "code"
    ]
    assert CASES["region"][1][0] in typed


def test_released_solutions_leave_hidden_tests_hidden(project):
    project.settings('released_solutions = ["one"]')
    both = NBGRADER.replace("SECRET", "SHOWN") + "\n" + TESTS
    save(project, "# T", code(both), code(both, "solution"))
    project.build()
    assert "SHOWN" in project.page()
    assert "SECRET" not in project.page()


@pytest.mark.parametrize(
    "name", ["en.ipynb", "en-Copy1.ipynb", "en.ipynb.bak", "en.py", "key.ipynb"]
)
def test_a_notebook_with_solutions_is_never_published(project, name):
    secret = encoded("# T", code("'SECRET'", "solution"))
    project.write(PATH, secret)
    project.write(f"content/01-one/{name}", secret)
    project.lesson(f'<video src="../01-one/{name}"></video> [a](../01-one/{name})', folder="02-two")
    if name == "en.ipynb":
        project.build()
        assert not any(b'"cells"' in data for data in project.output().values())
    else:
        assert all("cannot be published" in one.message for one in project.problems())


def test_any_other_notebook_can_be_offered(project):
    project.write("content/01-one/starter.ipynb", starter := encoded(code("x = ...")))
    project.lesson("[Start here](starter.ipynb)")
    project.build()
    assert starter in project.output().values()
