"""The options of a cell, and the parts of its output that are not nodes."""

from typing import Literal

from msgspec import Struct


class CellOptions(Struct, frozen=True):
    """The `#|` lines of a cell, over the lesson's `execute:`. The names are Quarto's."""

    echo: bool = True
    output: Literal["true", "false", "asis"] = "true"
    eval: bool = True
    include: bool = True
    warning: bool = True
    error: bool = False
    #: Whether students get the output that was computed with the private cells.
    reveal: bool = False
    code_fold: Literal["false", "true", "show"] = "false"
    label: str = ""
    fig_alt: tuple[str, ...] = ()
    #: A CSS length or percentage, for each of its figures.
    width: str = ""
    #: How many of its figures stand side by side.
    columns: int = 0

    @property
    def shows_output(self) -> bool:
        return self.eval and self.include and self.output != "false"


class Colouring(Struct, frozen=True):
    """Characters of printed text that a terminal would colour or make bold."""

    start: int
    end: int
    #: A colour's name, or empty.
    colour: str
    is_bold: bool


class FrameCell(Struct, frozen=True):
    """One place of a data frame's grid. Its text is never markup."""

    text: str = ""
    is_header: bool = False
    #: The neighbour that spans this place, which then has no text.
    joins: Literal["", "left", "above"] = ""
    #: "#rrggbb", or empty.
    colour: str = ""
    background: str = ""
    is_bold: bool = False


#: Every row has the same length.
Grid = tuple[tuple[FrameCell, ...], ...]
