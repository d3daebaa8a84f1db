"""IPython, as a notebook's kernel has it, with its displays sent to a transcript."""

# IPython leaves most of its methods without annotations.
# mypy: allow-untyped-calls

import ast
import builtins
import getpass
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from polycop.engines.python.bundles import READY, outputs_of
from polycop.engines.python.terminal import clean
from polycop.engines.python.transcript import Clear, Display, Transcript
from polycop.results.cells import Omitted, Output
from polycop.workers.job.libraries import calling_package

#: The outputs of an object that another engine draws, such as a figure. None for any other.
Draw = Callable[[object], Sequence[Output] | None]

_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_INSTALL = re.compile(
    r"(?<![\w.-])(?:pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get|brew)(?:\s+-\S+)*"
    r"\s+(?:env\s+)?(?:install|uninstall|update|upgrade|add|remove|sync|create)\b"
)
#: For a pip that the code starts by itself.
_NO_INSTALLS = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}


class _Compiler(CachingCompiler):
    file = ""

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        # IPython's own would say "incomplete input", and not which bracket was never closed.
        return ast.parse(source, filename, symbol)

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.file


class _Formatter(DisplayFormatter):
    draw: Draw
    parent: Any

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        if (drawn := self.draw(obj)) is not None:
            return {READY: drawn}, {}
        bases = {f"{kind.__module__.split('.')[0]}.{kind.__name__}" for kind in type(obj).__mro__}
        if "sklearn.BaseEstimator" in bases:
            # Its diagram needs scripts. This is the form that scikit-learn falls back on.
            return {"text/plain": self.formatters["text/plain"](obj)}, {}
        if "pandas.DataFrame" in bases and (html := self.formatters["text/html"](obj)):
            return {"text/html": html}, {}
        errors = self.parent.errors
        count, forms = len(errors), super().format(obj, include, exclude)
        # As in Jupyter, another form stands in for one that fails.
        while len(errors) > count and forms[0]:
            error = errors.pop()
            warnings.warn(f"a form of this value failed: {error!r}", stacklevel=1)
        return forms


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(  # type: ignore[override]
        self,
        data: Any,
        metadata: Any = None,
        *,
        transient: Any = None,
        update: bool = False,
        **_: Any,
    ) -> None:
        outputs, name = outputs_of(data, metadata or {}), (transient or {}).get("display_id")
        if update:
            self.shell.transcript.update(name, outputs)
        else:
            self.shell.transcript.add(Display(outputs, name))

    def clear_output(self, wait: bool = False) -> None:
        # A widget clears only its own area.
        if calling_package("polycop", "IPython") != "ipywidgets":
            self.shell.transcript.add(Clear(wait))


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """A page has no "Out[1]:"."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        outputs = outputs_of(format_dict, md_dict or {})
        self.shell.transcript.add(Display(outputs, is_last_value=True))


class Shell(InteractiveShell):
    """There is one in a process, as IPython requires."""

    compile: _Compiler
    configurables: list[Any]
    display_formatter: Any
    history_manager: Any
    transcript: Transcript
    #: What the running cell has raised, itself or while one of its values was shown.
    errors: list[BaseException]
    is_script = False

    @classmethod
    def start(cls, transcript: Transcript, draw: Draw, scratch: str) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.HistoryManager.hist_file = ":memory:"
        config.MagicsManager.lazy_magics = {"store": "storemagic"}
        shell: Shell = cls.instance(
            config=config,
            ipython_dir=scratch,
            compiler_class=_Compiler,
            display_pub_class=_Publisher,
            displayhook_class=_LastValue,
            display_page=True,
            separate_out2="",
        )
        shell.transcript, shell.errors = transcript, []
        shell.display_formatter.draw = draw
        builtins.input = getpass.getpass = _refuse_input
        shell.ignore_magics("autosave", "clear")
        os.environ.update(_NO_INSTALLS)
        return shell

    def run(self, code: str, file: str) -> BaseException | None:
        """Run a cell whose tracebacks name `file`, and give what it raised."""
        self.compile.file, self.errors = file, []
        result = self.run_cell(code, store_history=True)
        error = result.error_before_exec or result.error_in_exec
        return error if error is not None else next(iter(self.errors), None)

    def skip_autoreload(self) -> None:
        """It looks at every module after every cell, and none changes during a run."""
        load = self.find_line_magic("load_ext")

        def load_ext(line: str) -> Any:
            return None if line.strip() == "autoreload" else load(line)

        self.register_magic_function(load_ext)
        self.ignore_magics("autoreload", "aimport")

    def ignore_magics(self, *names: str) -> None:
        for name in names:
            self.register_magic_function(lambda line: None, magic_name=name)

    def init_virtualenv(self) -> None:
        """The libraries are those of this Python, whichever environment is active."""

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def transform_cell(self, raw_cell: str) -> str:
        return raw_cell if self.is_script else super().transform_cell(raw_cell)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        if (error := exc_tuple[1] if exc_tuple else sys.exception()) is not None:
            self.errors.append(error)
        if isinstance(error, SystemExit):
            warnings.filterwarnings("ignore", "To exit: use")

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[str, str]:
        """Figures are shown in place, whichever backend `%matplotlib` names."""
        if matplotlib := sys.modules.get("matplotlib"):
            matplotlib.interactive(True)
        return "inline", "inline"

    def system(self, cmd: str) -> None:
        if not self._skips(cmd):
            command = self.var_expand(cmd, depth=1)
            status = subprocess.call(command, shell=True, stderr=subprocess.STDOUT)
            self.push({"_exit_code": status})

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return super().getoutput("" if self._skips(cmd) else cmd, split, depth + 1)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _INSTALLERS and self._skips(f"{magic_name} {line}"):
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("bash", "sh", "script", "system", "sx", "!"):
            commands = re.split(r"(?<!\\)\n", cell)
            cell = "\n".join(":" if self._skips(one) else one for one in commands)
        return super().run_cell_magic(magic_name, line, cell)

    def _skips(self, command: str) -> bool:
        """A build must leave the installed libraries as they are."""
        if found := _INSTALL.search(command):
            skipped = clean(" ".join(command[found.start() :].split()))
            self.transcript.add(Display([Omitted("install", skipped)]))
        return bool(found)


def _refuse_input(*_: object, **__: object) -> str:
    error: Any = StdinNotImplementedError("this code waits for the keyboard, and a build has none")
    error.hint = "give the value in the code, or add `#| eval: false` to show it without running it"
    raise error
