"""What is measured. Each measurement checks its output, and is made once in a run."""

import http.client
import shutil
import socket
import time
from contextlib import closing, suppress
from functools import cache, partial

import click

from tests.benchmarks.lessons import LANGUAGES, REPOSITORY, data
from tests.benchmarks.measure import median, stop_descendants, timed, timed_with_memory
from tests.benchmarks.projects import Failure, Polycop, Project

#: A run that takes longer than this is not repeated.
SHORT_SECONDS = 10
PREVIEW_PATIENCE_SECONDS = 60


def generated(scratch, tool, program, lessons, length=1):
    folder = scratch / f"{tool.__name__.lower()}-{lessons}x{length}"
    return tool(folder, tool.write(folder, lessons, length), program)


def shipped(scratch, program):
    folder = scratch / "shipped"
    for part in ("content", "figures"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / part, folder / part, ignore=skipped)
    sources = sorted(folder.glob("content/*/en.md"))
    return Polycop(folder, [source.parent.name.split("-", 1)[1] for source in sources], program)


def measurement(measure):
    @cache
    def outcome(project, *arguments):
        click.echo(f"{project.folder.name}: {measure.__name__.replace('_', ' ')}", err=True)
        try:
            return measure(project, *arguments)
        except Failure as failure:
            return failure  # Kept too: a second try would no longer be cold.
        finally:
            stop_descendants()

    def once(*arguments):
        if isinstance(result := outcome(*arguments), Failure):
            raise result
        return result

    return once


def repeated(measure, repeats):
    costs = [measure()]
    if costs[0].wall < SHORT_SECONDS:
        costs += [measure() for _ in range(repeats - 1)]
    return median(costs)


@measurement
def warm_up(project):
    """Fills what outlives a course: bytecode, font lists and the system's file cache."""
    project.build_edited(pdf=True)


@measurement
def cold(project):
    cost = timed_with_memory(project.build)
    project.expect_everything()
    return cost


@measurement
def unchanged(project, repeats):
    cold(project)
    cost = repeated(partial(timed, project.build), repeats)
    project.expect_everything()
    return cost


def after_edit(project, build, pdf):
    word = project.change_one_word()
    cost = timed(build)
    project.expect_word(word, pdf)
    return cost


@measurement
def one_word(project, repeats, pdf):
    cold(project)
    edit = partial(after_edit, project, partial(project.build_edited, pdf), pdf)
    edit()  # Starts Quarto's kernel.
    return repeated(edit, repeats)


@measurement
def one_word_whole_course(project, repeats):
    cold(project)
    return repeated(partial(after_edit, project, project.build, True), repeats)


@measurement
def first_word(project):
    """The edit that outdates a lesson's translations, whose handouts must then say so."""
    cold(project)
    return after_edit(project, project.build, True)


@measurement
def preview(project, repeats, edit=Project.change_one_word):
    cold(project)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server, path = project.serve(port)

    def wait_for(text):
        deadline = time.monotonic() + PREVIEW_PATIENCE_SECONDS
        while not (project.worth_requesting(text) and text in fetch(port, path)):
            if server.poll() is not None or time.monotonic() > deadline:
                raise project.failure(f"the preview never served {text!r} at {path}")
            time.sleep(0.01)

    def save():
        time.sleep(1)  # An author's pause, in which the server finishes with the last save.
        return timed(lambda: wait_for(edit(project)))

    try:
        wait_for("fig-")
        save()  # Starts Quarto's kernel.
        return repeated(save, repeats)
    finally:
        stop_descendants()
        server.wait()


def fetch(port, path):
    """The page, or nothing while the server is not ready."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PREVIEW_PATIENCE_SECONDS)
    with closing(connection), suppress(OSError, http.client.HTTPException):
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read().decode() if response.status == 200 else ""
    return ""


@measurement
def check(project, repeats):
    cold(project)
    project.run("translations", "--record", "all")
    project.build()
    return repeated(partial(timed, partial(project.run, "check")), repeats)


@measurement
def book(project):
    cold(project)
    cost = timed(partial(project.run, "build", "--format", "book"))
    project.expect(*(project.pdf(language, "course") for language in LANGUAGES))
    return cost


@measurement
def slides(project):
    cold(project)
    cost = timed(partial(project.run, "build", "--format", "slides"))
    for language in LANGUAGES:
        project.expect(*(project.site / language / one / "slides.html" for one in project.lessons))
    return cost


@measurement
def report(project, rows):
    table, out = (project.folder.parent / f"report-{rows}{suffix}" for suffix in (".csv", ""))
    table.write_text(data("report", rows), "utf-8")
    cost = timed(partial(project.run, "report", table, "--target", "y", "--out", out))
    if not any(out.rglob("*.pdf")):
        raise project.failure(f"{out} holds no PDF")
    return cost


@measurement
def usage(project, repeats):
    cost = repeated(partial(timed, partial(project.run, "--help")), repeats)
    if "build" not in project.log.read_text("utf-8"):
        raise project.failure("--help does not name the build command")
    return cost
