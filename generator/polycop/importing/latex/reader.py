"""A lesson for each LaTeX file, or for each chapter of one that has several."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from polycop.diagnostics import Place, mistake
from polycop.importing.destination import Destination
from polycop.importing.latex import bibliography, pdflatex
from polycop.importing.latex.conditionals import INSTRUCTOR, LEFT_OUT, SOLUTION
from polycop.importing.latex.declarations import Declarations
from polycop.importing.latex.expansion import Expander
from polycop.importing.latex.files import Files, is_main, main_file
from polycop.importing.latex.inputs import FileEdge
from polycop.importing.latex.structure import HEADINGS, Structure
from polycop.importing.latex.tokens import Stream, joined, split, tokenise
from polycop.importing.lesson import ImportedLesson
from polycop.importing.tree import pandoc
from polycop.importing.tree.elements import PRIVATE, Element, as_blocks, unconverted
from polycop.importing.tree.lessons import Draft, finish
from polycop.importing.tree.vocabulary import kind_named
from polycop.read.load.bibtex import read_entries

#: How many tokens may stand between a `\chapter` and the `\input` that it is the title of.
_TITLE_REACH = 400
_NO_PREAMBLE = (
    "no preamble was found, so macros and works may be missing: "
    "start the original with `% !TeX root = ../main.tex`, and import it again"
)
_CALL = re.compile(r"(\\[A-Za-z]{2,})(?:\{(?:[^{}]|\{[^{}]*\})*+\})*")


def read(paths: Sequence[Path], destination: Destination) -> list[ImportedLesson]:
    pandoc.program()
    by_main: dict[Path, list[Path]] = {}
    for path in paths:
        by_main.setdefault(main_file(path.resolve()), []).append(path)
    drafts: list[Draft] = []
    for main, originals in by_main.items():
        try:
            drafts += _drafts(main, originals, destination)
        except RecursionError:
            hint = "look for a macro that uses itself, or a brace that is not closed"
            raise mistake("this document is nested too deeply", Place(str(main)), hint) from None
    return finish(drafts, destination)


def _drafts(main: Path, originals: list[Path], destination: Destination) -> Iterator[Draft]:
    expander = Expander(Files(main))
    tokens = expander.document([path.resolve() for path in originals])
    structure = Structure(expander)
    if whole := [path for path in originals if path.resolve() == main]:
        # Its chapters are in it already.
        originals = whole + [path for path in originals if _is_after(tokens, path.resolve(), main)]
    # A file of macros comes along with the chapters when all of a folder is named.
    originals = [path for path in originals if _edges(tokens, path.resolve())] or originals
    originals.sort(key=lambda path: _edges(tokens, path.resolve()))
    owns = (_own(tokens, path.resolve(), expander.declared) for path in originals)
    bodies = [structure.filled(Element("group"), own) for own in owns]
    title = structure.filled(Element("run"), expander.expand([r"\@title"]))
    titles = {label: structure.filled(Element("run"), words) for label, words in _titles(tokens)}
    structure.finish()
    if drawings := [one for body in bodies for one in body.walk() if one.drawing]:
        pdflatex.draw(list(dict.fromkeys(drawings)), expander.files)
    stored, typed = _stored_works(expander), _typed_works(expander, tokens)
    works = stored + typed
    known, wanted = read_entries(works), expander.declared.listed_works
    listed = [key for key in known if key in wanted or "*" in wanted or f"{{{key}," in typed]
    for original, body in zip(originals, bodies, strict=True):
        _show_unknown_works(body, set(known))
        own_title = [title] if original.resolve() == main else []
        if own_title:
            body.children += _uncited(body, listed)
        chapters = _chapters(as_blocks(body.children), own_title)
        for words, blocks in chapters:
            heading = Element("run", words).words()
            is_chapter = len(chapters) > 1 and heading.strip()
            name = (
                destination.reserve(heading)
                if is_chapter
                else destination.reserve_name(original, heading)
            )
            lesson = ImportedLesson(original, name, language=expander.declared.language)
            lesson.bibliography = works
            if not is_main(main) and any(one.problem for one in Element("group", blocks).walk()):
                lesson.note(_NO_PREAMBLE)
            if blocks and blocks[0].level < 0 and destination.open_part(name, blocks[0].words()):
                del blocks[0]
            for part in (one for one in blocks if one.tag == "heading" and one.level < 0):
                part.tag, part.children = "paragraph", [Element("strong", part.children)]
            if len(chapters) > 1 and words is own_title:
                lesson.front["kind"] = "page"
            yield Draft(
                lesson, words, Element("group", blocks), expander.exports.definitions, titles
            )


def _titles(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The label and the words of each heading of the whole document."""
    for at in (n for n, token in enumerate(tokens) if token in HEADINGS):
        rest = Stream(tokens[at + 1 : at + _TITLE_REACH])
        _, _, words = rest.take("*"), rest.option(), rest.argument()
        following = Stream([one for one in rest.rest() if one.strip()])
        if following.take(r"\label") and SOLUTION not in words:
            yield following.name(), words


def _edges(tokens: list[str], path: Path) -> list[int]:
    return [n for n, one in enumerate(tokens) if isinstance(one, FileEdge) and one.path == path]


def _is_after(tokens: list[str], path: Path, main: Path) -> bool:
    return _edges(tokens, path)[:1] > _edges(tokens, main)[-1:]


def _own(tokens: list[str], path: Path, declared: Declarations) -> list[str]:
    """A file's tokens, after the heading that its main file gives it, inside any private block."""
    edges = _edges(tokens, path)
    if not edges:
        hint = "import the main file, or one of its chapters"
        raise mistake("this file is a part of the preamble", Place(str(path)), hint)
    end = edges[1] if len(edges) > 1 else len(tokens)
    own, before = tokens[edges[0] : end + 1], tokens[max(edges[0] - _TITLE_REACH, 0) : edges[0]]
    if marker := _private_around(tokens[: edges[0]], declared):
        return [marker, "{", *own, "}"]
    for start in reversed(range(len(before))):
        if before[start] in (r"\chapter", r"\section"):
            rest = Stream(before[start + 1 :])
            _, _, words = rest.take("*"), rest.option(), rest.argument()
            between = rest.rest()
            if all(
                not one.strip()
                for _, part in split(between, [r"\par"])
                for one in _unlabelled(part)
            ):
                return [r"\chapter", "{", *words, "}", *between, *own]
            break
    return own


def _private_around(before: list[str], declared: Declarations) -> str:
    """The command that makes private what comes after these tokens, if they leave one open."""
    stream, opened, last = Stream(before), list[str](), ""
    while stream:
        token = stream.pop()
        if token == r"\begin":
            name = stream.name()
            block = declared.blocks.get(name)
            kinds = (block and block.kind, *(kind_named(name) or ()))
            opened.append(next((rf"\@{kind}" for kind in PRIVATE if kind in kinds), ""))
        elif token == "{":
            opened.append(last if last in (SOLUTION, INSTRUCTOR, LEFT_OUT) else "")
        elif token in ("}", r"\end"):
            del opened[-1:]
        last = token
    return next(filter(None, opened), "")


def _unlabelled(tokens: list[str]) -> list[str]:
    return (
        tokens[: tokens.index(r"\label")]
        if r"\label" in tokens and tokens.count("{") == 1
        else tokens
    )


def _chapters(
    blocks: list[Element], title: list[Element]
) -> list[tuple[list[Element], list[Element]]]:
    """Each title with its blocks. What comes before the first chapter has the document's title."""
    headings = [one for one in blocks if one.tag == "heading" and one.level >= 0]
    starts = [one for one in headings if one.level == 0]
    has_title = bool(Element("run", title).words().strip())
    if not starts and not has_title and headings and headings[0] is blocks[0]:
        is_alone = all(one.level > headings[0].level for one in headings[1:])
        starts = headings[:1] if is_alone else []
    chapters: list[tuple[list[Element], list[Element]]] = [(title, [])]
    part: list[Element] = []
    for block in blocks:
        if block in starts:
            chapters.append((block.children, part))
            part = []
        elif block.tag == "heading" and block.level < 0 and starts:
            part = [block]
        else:
            (part or chapters[-1][1]).append(block)
    chapters[-1][1].extend(part)
    opening = Element("group", chapters[0][1])
    if len(chapters) == 2 or (len(chapters) > 2 and not opening.words().strip()):
        chapters[1][1][:0] = opening.children
        return chapters[1:]
    return chapters


def _stored_works(expander: Expander) -> str:
    paths = (expander.files.find(name, (".bib", "")) for name in expander.declared.bibliographies)
    source = "".join(expander.files.text(path) + "\n" for path in paths if path)

    def written_out(call: re.Match[str]) -> str:
        is_own = call[1] in expander.declared.macros
        return joined(expander.expand(tokenise(call[0]))) if is_own else call[0]

    return _CALL.sub(written_out, source)


def _typed_works(expander: Expander, tokens: list[str]) -> str:
    """Those of a `thebibliography`, which BibTeX may have left in a .bbl file."""
    files, entries = expander.files, []
    if not _stored_works(expander) and (compiled := files.find(files.main.stem, [".bbl"])):
        tokens = [*tokens, *expander.expand(files.tokens(compiled))]
    stream = Stream(tokens if r"\bibitem" in tokens or r"\bib" in tokens else [])
    while stream:
        if stream.pop() == r"\begin" and stream.name() == "thebibliography":
            entries += split(stream.environment("thebibliography"), (r"\bibitem", r"\bib"))[1:]
    return "".join(bibliography.entry(command, Stream(entry)) for command, entry in entries)


def _uncited(body: Element, listed: list[str]) -> list[Element]:
    """A lesson lists only the works that it cites, so cite those that the original just listed."""
    cited = {one.text for one in body.find("cited")}
    works = [
        Element("cited", [Element("run"), Element("run")], text=key)
        for key in listed
        if key not in cited
    ]
    return [Element("paragraph", [Element("citation", works, kind="narrative")])] if works else []


def _show_unknown_works(parent: Element, known: set[str]) -> None:
    for citation in parent.find("citation"):
        unknown = [one for one in citation.children if one.text not in known]
        if unknown:
            found = Element(
                "citation",
                [one for one in citation.children if one not in unknown],
                kind=citation.kind,
            )
            shown = (
                unconverted(
                    f"[{' '.join([one.text, one.words()]).strip()}]",
                    f"no bibliography has the key '{one.text}'",
                )
                for one in unknown
            )
            citation.tag, citation.children = "run", [*[found] * bool(found.children), *shown]
