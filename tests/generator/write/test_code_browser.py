"""Exercises and saved work in a real browser, from a plain server, under a sub-path."""

import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.project import Project

LESSON = """
```{python}
base = 10
```

::: exercise {#ex-mean .code}
```python
import numpy as np

x = np.loadtxt("data/x.csv")
def mean(values):
    return ...
```

::: checks
```python
assert mean(np.ones(3)) == 1, "Ones <b>have</b> a mean of 1."
assert mean(x) == 3, f"The mean of x is not {mean(x)}."
```
:::

::: solution
```python
mean = np.mean
```
:::
:::

::: exercise {#ex-plain .code}
```python
print(base)
```
:::

::: exercise {#ex-frames .code}
```python
import pandas
```
:::

::: quiz {#quiz-choice}
Which?

- [ ] This
  > No.
- [x] That
  > Yes.
:::

::: quiz {#quiz-number}
How many?

{{ answer(4) }}

> Four.
:::
"""
SOLVED = 'import numpy as np\nx = np.loadtxt("data/x.csv")\ndef mean(values):\n    return {}'
#: Python takes a while to start on a busy machine.
SLOW = 120_000


class Server(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("code"), languages=("en", "fr"))
    project.write("content/data/x.csv", "1\n2\n6\n")
    for code in ("en", "fr"):
        project.lesson(LESSON, code)
    with project.pool:
        project.build("html", "notebook")
        yield project


@pytest.fixture(scope="module")
def address(course):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Server, directory=course.root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/build/site/"
        server.shutdown()


def opened(browser, address):
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page, faults = context.new_page(), []
        page.requested = []
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: dialog.accept())
        context.on("request", lambda sent: page.requested.append(sent.url))
        page.goto(address + "en/one/")
        yield page
    assert not faults
    assert all(url.startswith((address.removesuffix("site/"), "file:")) for url in page.requested)


@pytest.fixture
def page(browser, address):
    yield from opened(browser, address)


@pytest.fixture(scope="module")
def warm(browser, address):
    """One page for the tests that only run code, so that Python starts once."""
    yield from opened(browser, address)


def run(exercise, code=None, button="Run"):
    if code is not None:
        exercise.get_by_role("textbox").fill(code)
    exercise.get_by_role("button", name=button).click()
    expect(exercise.get_by_role("button", name="Stop")).to_be_hidden(timeout=SLOW)
    return " ".join(exercise.get_by_role("status").inner_text().split())


def output(exercise):
    return exercise.locator("pre.output").inner_text().strip()


def test_checks_lead_from_the_gap_to_the_solution(warm):
    exercise = warm.locator("#ex-mean")
    assert run(exercise, None, "Check").endswith("first one. Line 5: return ...")
    told = run(exercise, SOLVED.format("values.sum()"), "Check")
    assert told == "Checks passed: 0 of 2. Ones <b>have</b> a mean of 1."
    told = run(exercise, SOLVED.format("np.median(values)"), "Check")
    assert told == "Checks passed: 1 of 2. The mean of x is not 2.0."
    told = run(exercise, SOLVED.format("values.maen()"), "Check")
    assert "Line 4: return values.maen() AttributeError" in told
    assert run(exercise, SOLVED.format("values.mean()"), "Check") == "Checks passed: 2 of 2."


def test_numpy_gives_the_numbers_of_the_build(warm):
    exercise = warm.locator("#ex-plain")
    code = "np.linalg.solve(np.random.default_rng(0).normal(size=(3, 3)), np.ones(3)).tolist()"
    run(exercise, "import numpy as np, numpy.testing, numpy.fft, numpy.polynomial\n" + code)
    np.testing.assert_allclose(eval(output(exercise)), eval(code), rtol=1e-12)


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (
            "def f():\n    return 1 / 0\nf()",
            "Line 3: f() Line 2: return 1 / 0 ZeroDivisionError: division by zero",
        ),
        ("x = 1\ny = (", "Line 2: y = ( SyntaxError: '(' was never closed"),
        ("import json\njson.loads('')", "Line 2: json.loads('') json.decoder.JSONDecodeError"),
        ("def f(): f()\nf()", "Line 2: f() Line 1: def f(): f() RecursionError"),
        ("input()", "Line 1: input() The page cannot wait"),
        ("raise SystemExit", "The code ran to its end."),
        ("exit()", "The code ran to its end."),
    ],
)
def test_errors_name_only_the_students_lines(warm, code, told):
    assert run(warm.locator("#ex-plain"), code).startswith(told)


def test_each_run_starts_from_the_lessons_cells_alone(warm):
    exercise = warm.locator("#ex-plain")
    run(exercise, "mine = base = base + 1; open('a', 'w').close(); print(base, '<é>')")
    assert output(exercise) == "11 <é>"
    run(exercise, "import os; base, 'mine' in globals(), os.listdir()")
    assert output(exercise) == "(10, False, [])"


def test_a_missing_library_offers_the_notebook(warm):
    exercise = warm.locator("#ex-plain")
    assert "ModuleNotFoundError" in run(exercise, "import scipy")
    for name in ("#ex-plain", "#ex-frames"):
        link = warm.locator(name).get_by_role("link", name="notebook")
        expect(link).to_have_attribute("href", "../one.ipynb")


def test_an_endless_loop_prints_a_little_and_is_stopped(warm):
    exercise = warm.locator("#ex-plain")
    exercise.get_by_role("textbox").fill("while True:\n    print('again')")
    exercise.get_by_role("button", name="Run").click()
    expect(exercise.locator("pre.output")).to_contain_text("is not shown", timeout=SLOW)
    assert output(exercise).count("again") == 500
    exercise.get_by_role("button", name="Stop").click()
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()
    run(exercise, "6 * 7")
    assert output(exercise) == "42"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_is_clean_after_an_error(warm, need, scheme):
    warm.emulate_media(color_scheme=scheme)
    run(warm.locator("#ex-mean"), SOLVED.format("1 / 0  # " + "long" * 30) + "\nx", "Check")
    warm.evaluate((need("axe-core") / "axe.min.js").read_text("utf-8"))
    violations = warm.evaluate("axe.run()")["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    assert warm.evaluate("document.documentElement.scrollWidth") <= 360
    # The field hides no line of the copy that is drawn under it.
    field = warm.locator("#ex-mean textarea")
    assert field.evaluate("(one) => one.scrollHeight - one.clientHeight") <= 1


def test_python_loads_on_the_first_run_and_after_a_failure(page):
    assert not [url for url in page.requested if "python" in url or ".csv" in url]
    exercise = page.locator("#ex-plain")
    page.context.route("**/*.wasm", lambda route: route.abort())
    assert "could not be loaded" in run(exercise)
    page.context.unroute("**/*.wasm")
    page.requested.clear()
    exercise.get_by_role("button", name="Run").click()
    expect(exercise.get_by_role("status")).to_contain_text("Loading", timeout=SLOW)
    run(exercise)
    assert output(exercise) == "10"
    assert len([url for url in page.requested if url.endswith("/pyodide.js")]) == 1
    assert not [url for url in page.requested if "numpy" in url]


def test_the_keyboard_indents_and_is_never_trapped(page):
    field = page.locator("#ex-plain textarea")
    field.fill("")
    page.keyboard.type("if base:\nif 1:\na\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("b\nc")
    page.keyboard.press("Control+[")
    expect(field).to_have_value("if base:\n    if 1:\n        a\n    b\nc")
    page.keyboard.press("Control+z")
    expect(field).to_have_value("if base:\n    if 1:\n        a\n    b\n    c")
    page.keyboard.press("Tab")
    expect(page.locator("#ex-plain").get_by_role("button", name="Run")).to_be_focused()


def test_code_is_kept_through_languages_and_edits_but_not_courses(page, address, course):
    field = page.locator("#ex-plain textarea")
    field.fill("mine")
    page.goto(address.replace("/site/", "/instructor/") + "en/one/")
    expect(field).to_have_value("print(base)")
    page.goto(address + "fr/one/")
    expect(field).to_have_value("mine")
    course.lesson("::: exercise\nNew.\n:::\n" + LESSON.replace("print(base)", "print(base, 1)"))
    course.lesson("::: exercise\nNeuf.\n:::\n" + LESSON, "fr")
    course.build("html", "notebook")
    page.goto(address + "en/one/?again")
    expect(field).to_have_value("mine")
    expect(page.locator("#ex-plain").get_by_role("status")).to_contain_text("has changed")
    page.get_by_role("button", name="Start again").click()
    page.reload()
    expect(field).to_have_value("print(base, 1)")
    course.lesson(LESSON)
    course.lesson(LESSON, "fr")
    course.build("html", "notebook")


def test_answers_are_kept_until_they_are_erased(page):
    choice, number = page.locator("#quiz-choice"), page.locator("#quiz-number")
    expect(page.locator(".saved")).to_be_hidden()
    choice.get_by_label("That").check()
    choice.get_by_role("button").click()
    number.get_by_role("textbox").fill("5")
    page.reload()
    expect(choice.get_by_role("status")).to_have_text("Correct.")
    expect(number.get_by_role("textbox")).to_have_value("5")
    expect(number.get_by_role("status")).to_be_empty()
    with page.expect_navigation():
        page.get_by_role("button", name="Erase them").click()
    expect(choice.get_by_label("That")).not_to_be_checked()


def test_from_a_disk_it_says_so_and_offers_the_notebook(page, course):
    page.goto((course.root / "build/site/en/one/index.html").as_uri())
    exercise = page.locator("#ex-mean")
    expect(exercise.get_by_text("opened from a disk")).to_be_visible()
    expect(exercise.get_by_role("link", name="notebook")).to_be_visible()
    expect(exercise.get_by_role("button", name="Run")).to_be_hidden()


def test_the_preview_runs_code_too(browser, course):
    command = course.command("serve", "--port", 0)
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            for page in opened(browser, process.stdout.readline().split()[1]):
                exercise = page.locator("#ex-mean")
                expect(exercise).to_be_visible(timeout=SLOW)
                told = run(exercise, SOLVED.format("values.mean()"), "Check")
                assert told == "Checks passed: 2 of 2."
        finally:
            process.kill()
