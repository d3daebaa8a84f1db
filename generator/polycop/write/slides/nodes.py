"""Nodes that exist on slides only. Each is a variety of a document's node."""

from polycop.document.nodes import Body, Cell, List, ListItem, Paragraph, Value


class Tag(Value, frozen=True):
    """A section's number or a figure's label, as words that can be measured."""


class Belief(Paragraph, frozen=True):
    """The false belief that a `mistake` block opens by quoting."""


class Outline(List, frozen=True):
    """The lesson's sections."""


class ContinuedItem(ListItem, frozen=True):
    """The rest of an item from the slide before, which has no marker."""


class SideBySide(Cell, frozen=True, kw_only=True):
    """A cell with what it printed beside its code."""


class Passage(Body, frozen=True):
    """A paragraph with the formulas or the list that it leads to, and the words that join them."""


class Step(Body, frozen=True):
    """Blocks that appear at a slide's step of this rank."""

    rank: int = 0


class StepItem(ListItem, frozen=True):
    """An item that appears at the step of this rank."""

    rank: int = 0


class Question(Body, frozen=True):
    """A quiz whose answer appears at the step of this rank."""

    rank: int = 0


class CellInContext(Body, frozen=True):
    """The words that lead to a cell, then the cell."""


class Unboxed(Body, frozen=True):
    """The content of a block whose label is the slide's heading."""
