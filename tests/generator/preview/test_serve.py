import contextlib
import http.client
import http.server
import io
import signal
import subprocess
import threading
import time
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

LESSON = "content/01-one/en.md"
HELPER = "figures/demo/helper.py"
BODY = (
    "Filler.\n\n" * 80
    + "Prose: first. Value: {{ run('demo.line').x }}. $\\alpha$\n\n::: solution\nSECRET\n:::\n\n"
    + "Filler.\n\n" * 40
)


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().split()[1]

    def get(self, path, **headers):
        connection = http.client.HTTPConnection(self.address.split("/")[2], timeout=120)
        try:
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return reply.status, reply.read().decode(errors="replace")
        finally:
            connection.close()


@pytest.fixture
def server(project):
    project.write("figures/demo/experiments.py", "from figures.demo.helper import line")
    project.write(HELPER, "def line():\n    return {'x': 111}\n")
    project.lesson(BODY)
    (project.root / "build").mkdir()
    command = project.command("serve", "--port", 0)
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def test_the_open_page_follows_each_save_and_keeps_its_place(project, server, browser):
    page = browser.new_page()
    page.goto(server.address + "en/one/")
    body, alert, patient = page.locator("body"), page.get_by_role("alert"), {"timeout": 60_000}
    page.evaluate("scrollTo({top: 1500, behavior: 'instant'})")
    project.replace(LESSON, "first", "second")
    expect(body).to_contain_text("Prose: second", **patient)
    project.replace(HELPER, "111", "222")
    expect(body).to_contain_text("Value: 222", **patient)
    project.replace(LESSON, r"\alpha", r"\alhpa")
    expect(alert).to_contain_text(f"{LESSON}:164", **patient)
    expect(alert).to_contain_text("Hint:")
    project.replace(LESSON, r"\alhpa", r"\beta")
    expect(page.locator(r'[data-tex="\\beta"]')).to_have_count(1, **patient)
    expect(alert).to_have_count(0)
    page.wait_for_load_state()
    assert page.evaluate("scrollY") == 1500
    page.close()


def test_a_mistake_in_a_note_is_quoted_to_the_presenter_alone(project, server, browser):
    project.lesson("::: slide\nShown.\n\n::: notes\nWhispered.\n:::\n:::")
    deck = server.address + "instructor/en/one/"
    with browser.new_context() as context:
        pages = [context.new_page(), context.new_page()]
        for page, name in zip(pages, ("slides.html", "presenter.html"), strict=True):
            page.goto(deck + name, timeout=120_000)
        project.replace(LESSON, "Whispered.", "Whispered {{ nothing }}.")
        for page in pages:
            expect(page.get_by_role("alert")).to_contain_text("undefined", timeout=60_000)
        assert ["Whispered" in page.inner_text("body") for page in pages] == [False, True]


def test_editions_pdf_and_nothing_else(project, server):
    assert "SECRET" not in server.get("/en/one/")[1]
    assert "SECRET" in server.get("/instructor/en/one/")[1]
    assert server.get("/en/one.pdf")[1].startswith("%PDF")
    assert server.get("/assets/site.css")[0] == 200
    for path in (
        "/" + LESSON,
        "/../" + LESSON,
        "/en/%2e%2e/%2e%2e/" + LESSON,
        "/en/one/numbers.json",
    ):
        assert server.get(path)[0] == 404
    assert server.get("/instructor/en/one/", Host="elsewhere.example")[0] == 400
    assert project.output() == {}
    listening = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in listening} == {"127.0.0.1"}


def test_another_site_can_link_to_the_preview_and_load_nothing(server, browser, tmp_path):
    private = server.address + "instructor/en/one/"
    (tmp_path / "index.html").write_text(
        "<script>function polycopSearch(texts) { window.stolen = texts }</script>"
        f'<script src="{private}search.js"></script><iframe src="{private}"></iframe>'
        f'<a href="{private}">Open</a>'
    )
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = browser.new_page()
        for host in ("127.0.0.1", "localhost"):
            page.goto(f"http://{host}:{other.server_port}/")
            assert page.evaluate("window.stolen") is None
            assert "SECRET" not in page.frames[1].content()
            for address in (private, server.address + ".preview/next"):
                loads = "url => fetch(url, {mode: 'no-cors'}).then(() => true, () => false)"
                assert not page.evaluate(loads, address)
        page.get_by_role("link").click()
        expect(page.locator("body")).to_contain_text("SECRET", timeout=60_000)
        page.close()
        other.shutdown()


def test_it_survives_broken_files_bursts_and_renames(project, server):
    project.write("content/course.toml", "languages = [")
    assert "content/course.toml:1" in server.get("/en/one/")[1]
    project.settings()
    for index in range(40):
        project.write("content/01-one/.en.md.tmp", f"---\ntitle: A\n---\nSave {index}.")
        (project.root / "content/01-one/.en.md.tmp").replace(project.root / LESSON)
    assert "Save 39." in server.get("/en/one/")[1]


def test_it_survives_an_experiment_that_crashes_or_hangs(project, server):
    project.write(HELPER, "import os\ndef line():\n    os._exit(1)")
    assert "ended its process" in server.get("/en/one/")[1]
    project.write(HELPER, "def line():\n    open('build/hanging', 'w')\n    while True: pass")
    replies = []
    waiting = threading.Thread(target=lambda: replies.append(server.get("/en/one/")))
    waiting.start()
    while not (project.root / "build/hanging").exists():
        assert waiting.is_alive()
        time.sleep(0.05)
    project.write(HELPER, "def line():\n    return {'x': 333}")
    waiting.join()
    assert "Value: 333" in replies[0][1]


def test_stopping_it_leaves_no_process(server):
    server.get("/en/one/")
    workers = psutil.Process(server.process.pid).children()
    server.process.send_signal(signal.SIGTERM)
    server.process.wait(30)
    assert workers
    assert not any(worker.is_running() for worker in workers)


#: Counts its runs, and goes on until the test lets it end. `posix.access` is not tracked.
SLOW = """
import posix, threading
def line():
    with open('build/runs', 'a') as runs:
        runs.write('x')
    value = open('content/data/value.txt').read()
    while not posix.access('build/go', 0):
        threading.Event().wait(0.05)
    return {'x': value}
"""


@pytest.mark.parametrize(("value", "runs"), [("444", "x"), ("555", "xx")])
def test_a_save_restarts_only_the_work_that_it_touches(project, server, value, runs):
    project.write("content/data/value.txt", "444")
    project.write(HELPER, SLOW)
    replies = []
    waiting = threading.Thread(target=lambda: replies.append(server.get("/en/one/")))
    waiting.start()
    while not (project.root / "build/runs").exists():
        assert waiting.is_alive()
        time.sleep(0.05)
    time.sleep(0.2)
    project.write("content/data/value.txt", value)
    project.write("figures/demo/plots.py", "# Edited.")
    project.replace(LESSON, "first", "second")
    time.sleep(2.5)  # Past the time at which outdated jobs are stopped.
    project.write("build/go", "")
    waiting.join()
    assert f"Prose: second. Value: {value}" in replies[0][1]
    assert (project.root / "build/runs").read_text() == runs


def test_work_that_no_page_needs_any_more_is_stopped(project, server):
    project.write(
        HELPER, "import os\ndef line():\n    os.mkdir(f'build/{os.getpid()}')\n    while 1: pass"
    )
    waiting = threading.Thread(target=server.get, args=("/en/one/",))
    waiting.start()
    while not (started := [*project.root.glob("build/[0-9]*")]):
        assert waiting.is_alive()
        time.sleep(0.05)
    job = psutil.Process(int(started[0].name))
    project.lesson("No experiment.")
    waiting.join()
    deadline = time.monotonic() + 60
    with contextlib.suppress(psutil.NoSuchProcess):
        while job.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        yield context.new_page()
    expect.set_options(timeout=5_000)


def test_the_reader_keeps_the_same_words_and_folds_through_saves_and_editions(
    project, server, page
):
    paragraphs = "".join(f"Paragraph {number}.\n\n" for number in range(80))
    project.lesson(f"Top.\n\n::: hint\nFolded.\n:::\n\n::: solution\nA\n\nB\n:::\n\n{paragraphs}")
    page.goto(server.address + "en/one/")
    page.locator("main summary").click()
    landmark = page.get_by_text("Paragraph 40.")
    landmark.evaluate("one => one.scrollIntoView()")
    top = landmark.bounding_box()["y"]
    project.replace(LESSON, "Top.", "New.\n\n" * 9 + "Last.")
    expect(page.locator("main")).to_contain_text("Last.")
    expect(page.get_by_text("Folded.")).to_be_visible()
    assert landmark.bounding_box()["y"] == pytest.approx(top, abs=1)
    page.get_by_role("link", name="Student edition").click()
    expect(page.get_by_role("link", name="Instructor edition")).to_be_visible()
    page.wait_for_load_state()
    assert landmark.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_the_page_says_that_it_is_building_or_has_lost_its_server(project, server, page):
    project.write("content/data/value.txt", "444")
    project.write(HELPER, SLOW)
    page.goto(server.address + "en/one/")
    status = page.locator("#polycop-preview").get_by_role("status")
    expect(status).to_have_text("Building…")
    project.write("build/go", "")
    expect(page.locator("main")).to_contain_text("Value: 444")
    expect(status).to_be_empty()
    project.replace(LESSON, r"\alpha", r"\alhpa")
    page.get_by_text("1 problem").click()
    expect(page.get_by_text("Hint:")).to_be_hidden()
    server.process.terminate()
    expect(status).to_contain_text("The preview has stopped")


def test_the_page_follows_a_renamed_folder_and_a_linked_file(project, server, page, tmp_path):
    (outside := tmp_path / "value.txt").write_text("444")
    project.write("build/go", "")
    (project.root / "content/data").mkdir()
    (project.root / "content/data/value.txt").symlink_to(outside)
    project.write(HELPER, SLOW)
    page.goto(server.address + "instructor/en/one/")
    expect(page.locator("main")).to_contain_text("Value: 444")
    outside.write_text("555")
    expect(page.locator("main")).to_contain_text("Value: 555")
    (project.root / "content/01-one").rename(project.root / "content/01-two")
    expect(page).to_have_url(server.address + "instructor/en/two/index.html")


def test_an_open_handout_follows_saves(project, server, page):
    page.goto(server.address + "en/one.pdf")
    expect(page.locator("iframe")).to_have_attribute("src", "?file")
    with page.expect_request(lambda request: request.url.endswith("one.pdf?file")):
        project.replace(LESSON, "first", "second")
    pdf = page.request.get(server.address + "en/one.pdf?file").body()
    assert any("second" in one.extract_text() for one in PdfReader(io.BytesIO(pdf)).pages)


def test_a_new_folder_is_watched_and_an_environment_is_not(project, server):
    def version(after=""):
        return server.get(f"/.preview/next?version={after}")[1]

    assert server.get("/en/one/")[0] == 200
    project.write("venv/pyvenv.cfg", "")
    project.write("templates/styles/custom.css", "a {}")
    time.sleep(2)
    before = version()
    project.write("venv/module.py", "")
    time.sleep(0.5)
    assert version() == before
    project.write("templates/styles/custom.css", "b {}")
    assert version(after=before) != before
