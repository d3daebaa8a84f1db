"""The command line. A command's module is imported only when it is called."""

import gc
import importlib
import io
import keyword
import os
import sys
from typing import Any

import click

from polycop import __version__

COMMANDS = {
    "new": "Start a course.",
    "import": "Make lessons of notebooks, Quarto, LaTeX or Word files.",
    "add-lesson": "Start a lesson.",
    "add-language": "Start a language.",
    "serve": "Preview the course while you edit it.",
    "build": "Build the site and the handouts.",
    "check": "Find every problem, and publish nothing.",
    "publish": "Push the students' site to a public repository.",
    "upgrade": "Merge this release's corrections into a copied course.",
    "translations": "Show or record which translations are current.",
    "exam": "Make individual exam papers, with their keys.",
    "report": "Analyse a table with the course's methods.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_") + ("_" if keyword.iskeyword(cmd_name) else "")
        module = importlib.import_module(f"polycop.commands.{name}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from polycop.diagnostics import Mistake, Problem

        try:
            return super().invoke(ctx)
        except Mistake as error:
            problems, root = error.problems, error.root
        except BrokenPipeError:
            raise
        except OSError as error:
            message = str(error.strerror or error)
            if error.filename:
                message += f": {error.filename}"
            hint = "check the free space and the permissions, then try again"
            problems, root = (Problem(message, hint=hint),), None
        from polycop.commands.console import report

        report(problems, root)
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="polycop")
def polycop() -> None:
    """Lessons in several languages, whose every figure and number is computed."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Document trees hold no cycles, so frequent collections would find nothing.
    gc.set_threshold(100_000, 20, 20)
    # A worker is idle while the thread that feeds it waits for the interpreter lock.
    sys.setswitchinterval(0.001)
    # This process only reads arrays: starting NumPy's threads would cost more than that.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        polycop(prog_name="polycop")
    finally:
        gc.freeze()  # Skips the collection at exit.
