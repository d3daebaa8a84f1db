"""Find what readers' cells would get wrong without the cells that are withheld from them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polycop.results.runs import Outcome


class Debt(NamedTuple):
    """What comes from a withheld cell."""

    #: The position of that cell.
    cell: int
    #: Whether it came through a file. The readers' run may then have found that file too.
    is_on_disk: bool = False


class Step(NamedTuple):
    """One cell, as it stands to the withheld ones."""

    #: What it reads of their work, if anything.
    debt: Debt | None
    #: The variables that owe them something once it has run.
    variables: dict[str, Debt]


def follow(outcomes: Sequence[Outcome], withheld: Sequence[bool]) -> Iterator[Step]:
    """`outcomes` are those of the run with every cell. This errs on the side of a debt."""
    variables: dict[str, Debt] = {}
    files: dict[str, Debt] = {}
    for number, (outcome, is_withheld) in enumerate(zip(outcomes, withheld, strict=False)):
        debts = [variables[name] for name in outcome.read if name in variables]
        debts += (files[path] for path in outcome.files_read if path in files)
        debt = max(debts, key=lambda one: (one.is_on_disk, one.cell), default=None)
        if is_withheld:
            debt = Debt(number)
        if debt:
            variables = variables | dict.fromkeys(outcome.changed, debt)
            files |= dict.fromkeys(outcome.files_written, Debt(debt.cell, is_on_disk=True))
        else:
            # An assignment that did not run, as under an `if`, replaces nothing.
            replaced = set(outcome.assigned) & set(outcome.changed)
            variables = {name: one for name, one in variables.items() if name not in replaced}
            files = {path: one for path, one in files.items() if path not in outcome.files_written}
        yield Step(debt, variables)
