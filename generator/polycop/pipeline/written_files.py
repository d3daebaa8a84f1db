"""Publish the files that a lesson's cells wrote, and its text links to, as their run left them."""

from polycop.cache.dependencies import file_digest
from polycop.diagnostics import Problem
from polycop.document.course import Edition
from polycop.document.tree import Document, file_of
from polycop.pipeline.context import OutputContext


def provide_written_files(context: OutputContext, document: Document, edition: Edition) -> None:
    """The document is linked. `context.reader` then gives these files in place of those on disk."""
    for node in (one for root in (document.summary, document.body) for one in root.walk()):
        if not (file := file_of(node)) or not (written := document.written.get(file.path)):
            continue
        if written.private_source and edition == "site":
            cause = f"is written with the help of a private cell, at {written.private_source}"
            hint = "move this into the solution, or that cell out of it"
        elif written.data is not None:
            context.reader.provided[file.path] = written.data
            continue
        elif file_digest(context.reader.root / file.path) != written.digest:
            cause = "is too large to keep with its run, and another run has changed it"
            hint = "delete it and build again, with cells that write the same in every language"
        else:
            continue
        context.diagnostics.add(Problem(f"{file.path} {cause}", node.place, hint))
