import http.client
import http.server
import signal
import subprocess
import threading
import time
from functools import partial

import psutil
import pytest
from playwright.sync_api import expect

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
