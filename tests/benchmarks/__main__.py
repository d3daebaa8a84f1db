"""`make bench`: measures Polycop and Quarto side by side, and prints a Markdown table."""

import os
import platform
import shutil
import signal
import sys
import tempfile
from functools import cache
from pathlib import Path

import click

from tests.benchmarks import scenarios as measure
from tests.benchmarks.measure import adopt_daemons
from tests.benchmarks.projects import (
    Failure,
    Notebooks,
    Polycop,
    PolycopNotebooks,
    Quarto,
    QuartoNotebooks,
)
from tests.benchmarks.table import MemoryRow, Row, markdown

SIDE_BY_SIDE = ("cold", "unchanged", "word-html", "word-pdf", "preview")
SCENARIOS = (
    *SIDE_BY_SIDE,
    *("notebooks", "preview-large", "many-lessons", "long-lesson"),
    *("shipped", "commands", "commands-large"),
)
NO_QUARTO = """Quarto was not found. Install it with
  micromamba create --prefix ~/quarto --channel conda-forge quarto=1.9.38
and pass --quarto ~/quarto/bin/quarto, or leave it out with --no-quarto."""


class Bench:
    """One method for each scenario, giving its rows."""

    def __init__(self, scratch, programs, lessons, repeats):
        self.scratch, self.programs, self.lessons, self.repeats = (
            scratch,
            programs,
            lessons,
            repeats,
        )
        self.project = cache(self.create)
        self.failures = set()

    def create(self, tool, size):
        program = self.programs[tool]
        if size == "shipped":
            return measure.shipped(self.scratch, program)
        if size == "warm-up":
            return measure.generated(self.scratch / size, tool, program, 1)
        return measure.generated(self.scratch, tool, program, *size)

    def cost(self, tool, size, measurement, *arguments):
        """None for a tool that is left out or a run that fails."""
        if tool not in self.programs:
            return None
        try:
            measure.warm_up(self.project(tool, "warm-up"))
            return measurement(self.project(tool, size), *arguments)
        except Failure as failure:
            if failure not in self.failures:
                click.echo(f"error: {failure}", err=True)
            self.failures.add(failure)
            return None

    def small(self, tool, *measurement):
        return self.cost(tool, (self.lessons, 1), *measurement)

    def large(self, *measurement):
        return self.cost(Polycop, (10 * self.lessons, 1), *measurement)

    def both(self, scenario, target, *measurement):
        ours, theirs = (self.small(tool, *measurement) for tool in (Polycop, Quarto))
        return Row(scenario, ours, "Quarto", theirs, faster=target)

    def cold(self):
        row = self.both("Cold, HTML and PDF", 20, measure.cold)
        return [row, MemoryRow(row.ours, row.theirs)]

    def unchanged(self):
        yield self.both("Nothing changed", 300, measure.unchanged, self.repeats)

    def word_html(self):
        yield self.both("One word, HTML", 12, measure.one_word, self.repeats, False)

    def word_pdf(self):
        yield self.both("One word, HTML and PDF", 10, measure.one_word, self.repeats, True)

    def preview(self):
        yield self.both("Preview, from save to page", 50, measure.preview, self.repeats)

    def notebooks(self):
        repeats = self.repeats
        for scenario, target, *measurement in (
            ("cold, HTML and PDF", 4, measure.cold),
            ("one word, HTML", 12, measure.one_word, repeats, False),
            ("preview of one word", 50, measure.preview, repeats),
            ("preview of the last cell", 5, measure.preview, repeats, Notebooks.change_last_cell),
        ):
            tools = PolycopNotebooks, QuartoNotebooks
            ours, theirs = (self.small(tool, *measurement) for tool in tools)
            yield Row(f"Notebooks, {scenario}", ours, "Quarto", theirs, faster=target)

    def preview_large(self):
        # Quarto would first have to render the large course, at ten times its cold build.
        ours = self.large(measure.preview, self.repeats)
        theirs = self.small(Quarto, measure.preview, self.repeats)
        yield Row("Preview, 10× the lessons", ours, "Quarto, small course", theirs, faster=50)

    def many_lessons(self):
        small, large = self.small(Polycop, measure.cold), self.large(measure.cold)
        yield Row("Cold, 10× the lessons", large, "Polycop, small course", small, longer=11)

    def long_lesson(self):
        short, long = (self.cost(Polycop, (1, length), measure.cold) for length in (1, 10))
        yield Row("Cold, one lesson 10× as long", long, "Polycop, one lesson", short, longer=11)

    def shipped(self):
        cold, word = (measure.cold,), (measure.one_word_whole_course, self.repeats)
        for scenario, target, our_way, their_way in (
            ("Shipped course, cold", 1, cold, cold),
            ("Shipped course, a word that outdates translations", 10, (measure.first_word,), word),
            ("Shipped course, one more word", 10, word, word),
        ):
            ours, theirs = self.cost(Polycop, "shipped", *our_way), self.small(Quarto, *their_way)
            yield Row(scenario, ours, "Quarto, whole small course", theirs, faster=target)
        for scenario, *measurement in (
            ("Shipped course, nothing changed", measure.unchanged, self.repeats),
            ("Shipped course, `check`", measure.check, self.repeats),
        ):
            yield Row(scenario, self.cost(Polycop, "shipped", *measurement))

    def commands(self):
        yield Row("`--help`", self.small(Polycop, measure.usage, self.repeats))
        yield Row("`check`, after a build", self.small(Polycop, measure.check, self.repeats))
        yield Row("Books, after a build", self.small(Polycop, measure.book))
        yield Row("Slides, after a build", self.small(Polycop, measure.slides))
        yield Row("`report`, 200 rows", self.small(Polycop, measure.report, 200))

    def commands_large(self):
        yield Row("`check`, 10× the lessons", self.large(measure.check, self.repeats))
        yield Row("Books, 10× the lessons", self.large(measure.book))
        yield Row("Slides, 10× the lessons", self.large(measure.slides))
        yield Row("`report`, 20,000 rows", self.small(Polycop, measure.report, 20_000))


@click.command()
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["side-by-side", *SCENARIOS]),
    help="Run this scenario; may be repeated. side-by-side stands for the first five.",
)
@click.option("--quarto", default="quarto", metavar="PROGRAM", help="Quarto, if not on PATH.")
@click.option("--no-quarto", is_flag=True, help="Measure Polycop alone.")
@click.option("--no-polycop", is_flag=True, help="Measure Quarto alone.")
@click.option("--lessons", type=click.IntRange(1), default=6, help="Size of the small course (6).")
@click.option("--repeats", type=click.IntRange(1), default=3, help="Runs behind a median (3).")
def main(only, quarto, no_quarto, no_polycop, lessons, repeats):
    """Measure builds in scratch folders. A failed run gives status 1; a missed target does not."""
    if sys.platform != "linux":
        raise click.ClickException("The benchmark follows processes in a way that needs Linux.")
    polycop = str(Path(sys.executable).with_name("polycop"))
    programs = {} if no_polycop else dict.fromkeys((Polycop, PolycopNotebooks), polycop)
    if not no_quarto:
        if not (found := shutil.which(quarto)):
            raise click.ClickException(NO_QUARTO)
        programs |= dict.fromkeys((Quarto, QuartoNotebooks), str(Path(found).absolute()))
    chosen = {*only, *(SIDE_BY_SIDE if "side-by-side" in only else ())} or SCENARIOS

    adopt_daemons()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Cleans up as Ctrl-C does.
    with tempfile.TemporaryDirectory(prefix="polycop-bench-") as scratch:
        bench = Bench(Path(scratch), programs, lessons, repeats)
        methods = [getattr(bench, name.replace("-", "_")) for name in SCENARIOS if name in chosen]
        rows = [row for method in methods for row in method()]
    click.echo(
        f"Small course: {3 * lessons} pages. {len(os.sched_getaffinity(0))} cores, Python "
        f"{platform.python_version()}. Cold builds, books, slides, reports and runs over "
        f"{measure.SHORT_SECONDS} s are timed once; the rest are medians of {repeats}.\n"
    )
    click.echo(markdown(rows))
    sys.exit(1 if bench.failures else 0)


if __name__ == "__main__":
    main()
