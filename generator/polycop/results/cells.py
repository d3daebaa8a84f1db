"""A request to run a lesson's cells, and what each of them shows.

`pipeline.cell_runs` takes the request, and gives a `CellResult` for each cell.
"""

from typing import Literal

from msgspec import Struct

from polycop.diagnostics import Place, Problem


class Cell(Struct, frozen=True):
    """A cell that runs. One with `eval: false` is left out of the request."""

    code: str
    #: Where the first line of `code` is. The other lines follow it.
    place: Place
    #: `error: true`: an exception is shown in place, and the next cell runs.
    may_fail: bool = False
    #: Whether the readers do not have it. It shows nothing, and other cells run without it.
    is_withheld: bool = False


class CellsRequest(Struct, frozen=True):
    #: The working folder, from the course's root.
    folder: str
    cells: tuple[Cell, ...]
    #: The language in which the ticks of figures are written.
    language: str
    #: All the languages in which the lesson is written, so that one run can serve them.
    languages: tuple[str, ...] = ()
    #: The variables that the prose names. Others can be read too: a large one costs a second run.
    wanted: tuple[str, ...] = ()


class Span(Struct, frozen=True, array_like=True):
    """Characters that a terminal would colour or make bold."""

    start: int
    end: int
    #: red, green, yellow, blue, magenta or cyan. Empty for the colour of the text.
    colour: str = ""
    is_bold: bool = False


class Printed(Struct, frozen=True, tag=True):
    """Text as a terminal would leave it, with no control character and no final line break."""

    text: str
    #: "value" is the plain form of a last value or of `display`. `warning: false` hides
    #: "stderr" and "warning". "error" is the exception of a cell that may fail.
    kind: Literal["stdout", "value", "stderr", "warning", "error"] = "stdout"
    spans: tuple[Span, ...] = ()


class TableCell(Struct, frozen=True, array_like=True):
    #: Plain text, as the library formats it.
    text: str
    #: A column's name, or a label of the index.
    is_header: bool = False
    #: How many it spans. As in HTML, the places that it covers have no cell of their own.
    rows: int = 1
    columns: int = 1
    #: What a pandas Styler gave it. Colours are "#rrggbb", or empty.
    colour: str = ""
    background: str = ""
    is_bold: bool = False


class Table(Struct, frozen=True, tag=True):
    """A data frame, or another library's table. Rows and columns left out are cells of "…"."""

    head: tuple[tuple[TableCell, ...], ...]
    body: tuple[tuple[TableCell, ...], ...]
    caption: str = ""
    #: The rows and columns of the whole frame, if only some are shown.
    shape: tuple[int, int] | None = None


class Html(Struct, frozen=True, tag=True):
    """HTML that is more than tables, as the code gave it."""

    html: str
    #: Its words, for a format that cannot show it.
    text: str = ""


class Markdown(Struct, frozen=True, tag=True):
    """Jupyter's Markdown. LaTeX with text around its formulas comes as this too."""

    text: str


class Latex(Struct, frozen=True, tag=True):
    """One formula, without delimiters."""

    tex: str
    #: Its plain form, in case it cannot be typeset.
    text: str = ""


class Image(Struct, frozen=True, tag=True):
    data: bytes
    format: Literal["png", "jpeg", "gif", "webp", "svg"]
    #: The width that the code asked for, in CSS pixels, or 0.
    width: int = 0
    description: str = ""


class Figure(Struct, frozen=True, tag=True):
    """A figure of matplotlib's."""

    #: A `document.art.Drawing` in MessagePack, as a plot has.
    drawing: bytes
    #: Made of its titles and axes, with no words of its own. It may be empty.
    description: str = ""


class Omitted(Struct, frozen=True, tag=True):
    """What a page cannot show or a build does not do. The readers are told, in their language."""

    #: "interactive" needs a running notebook. "install" is a command that was skipped.
    kind: Literal["interactive", "install"]
    #: The library or the command.
    subject: str = ""


Output = Printed | Table | Html | Markdown | Latex | Image | Figure | Omitted


class Written(Struct, frozen=True):
    """A file as a run left it."""

    digest: str
    #: None for a large one.
    data: bytes | None


class CellResult(Struct, frozen=True):
    #: In the order in which Jupyter shows them.
    outputs: tuple[Output, ...] = ()
    #: For the author. The cells after an error have not run.
    problems: tuple[Problem, ...] = ()
    #: The withheld cell without which this one fails or uses another value. It shows nothing then.
    needs: Place | None = None
    #: The course's files that it read, from the root, but for those that the cells wrote.
    files: tuple[str, ...] = ()
