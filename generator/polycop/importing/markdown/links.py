"""References, citations and links, once every page of an import has its ids."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from polycop.document.citation import KEY
from polycop.document.destinations import EXTERNAL
from polycop.document.tex import label_id
from polycop.document.typography import slug
from polycop.importing.lesson import NOTE_MARK
from polycop.importing.markdown.images import ADDRESS, WORDS
from polycop.importing.markdown.page import Page, comment
from polycop.importing.markdown.structure import HEADING, MATHS, Found, in_prose, masked
from polycop.read.load.bibtex import read_entries

_ID = re.compile(
    rf"(?m)^[ \t>]*::: (?P<block>\w*) ?\{{#(?P<own>[\w:.-]+)(?P<rest>.*)|\{{ ?#(?P<id>[\w:.-]+)"
    rf"""|\b(?:id|name)=["'](?P<anchor>[^"']+)|(?P<maths>{MATHS}+)"""
)
_LINK = re.compile(rf"(?<![!\\]){WORDS}{ADDRESS}(?:\{{[^{{}}\n]*\}})?")
_HREF = re.compile(r"""(?i)(<a\b[^<>]*?)\shref=(["'])(.*?)\2""")
_DEFINITION = re.compile(r"(?m)^(\[[^]^\n][^]\n]*\]: *)(\S+)")
_MENTION = re.compile(
    rf"\]\([^()\s]*\)|<[^<>\n]*>|\[-@(?P<bare>{KEY})\]|(?<![\w/.\\])@(?P<key>{KEY})"
    r"|\\(?:eq|auto|c|C)?ref\{(?P<label>[^{}]*)\}"
)
_PAGES = (".qmd", ".md", ".Rmd", ".ipynb", ".py")


class _Target(NamedTuple):
    page: Page
    #: Empty for the lesson itself.
    id: str
    is_numbered: bool
    words: str = ""


class Links:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.project.page.with_suffix(""): page for page in pages}
        self._targets = {page.lesson.name: _targets(page) for page in pages}

    def resolve(self, page: Page) -> None:
        works = read_entries(page.lesson.bibliography).keys()
        text = in_prose(_MENTION, partial(self._mention, page, {*works}), page.lesson.body)
        text = in_prose(_LINK, partial(self._link, page), text)
        text = in_prose(_HREF, partial(self._href, page), text)
        page.lesson.body = in_prose(_DEFINITION, partial(self._definition, page), text)

    def _definition(self, page: Page, found: Found) -> str:
        return found[1] + (self._address(page, found[2].strip("<>")) or "#" + _lost(page, found[2]))

    def _find(
        self, page: Page, label: str, is_anywhere: bool = True, keeps_case: bool = False
    ) -> _Target | None:
        spellings = (label, label_id(label), re.sub("^tab-", "tbl-", label.replace(":", "-")))
        tables = [self._targets[page.lesson.name], *(self._targets.values() if is_anywhere else ())]
        names = (
            spellings if keeps_case else (*spellings, label[:1].lower() + label[1:], label.lower())
        )
        found = (table.get(name) for table in tables for name in names)
        return next(filter(None, found), None)

    def _mention(self, page: Page, works: set[str], found: Found) -> str:
        key = (found["bare"] or found["key"] or found["label"]).strip("{}")
        if not key or key in works:
            return found[0]
        if not (target := self._find(page, key)):
            is_meant = found["label"] or found["bare"] or re.search(r"\d{2}|^\w{2,4}[-:]", key)
            mark = page.note(f"'{key}' is not among the imported ids and works") if is_meant else ""
            return (f"`{found[0]}`" if found["label"] else found[0].replace("@", "\\@")) + mark
        if not target.is_numbered:
            return f"[{target.words or key}]({_href(page, target)})"
        name = _key(page, target)
        if found["bare"] or found[0].startswith("\\ref"):
            return f"[-@{name}]"
        lesson, slash, own = name.rpartition("/")
        is_capital = key[0].isupper() and not self._find(page, key, keeps_case=True)
        return f"@{lesson}{slash}{own[0].upper() if is_capital else own[0]}{own[1:]}"

    def _link(self, page: Page, found: Found) -> str:
        address, words = found["bracketed"] or found["address"], found["words"]
        if EXTERNAL.match(address) or re.match(r"mailto:|tel:", address):
            return found[0] if words else f"<{address}>"
        target = self._target(page, address)
        if target and not words and target.is_numbered and not target.words:
            return "@" + _key(page, target)
        if target:
            return f"[{words or target.words or target.id}]({_href(page, target)})"
        if new := self._address(page, address):
            return f"[{words or address}]({new}{found['title']})"
        if not words:
            return f"`{address.lstrip('#')}`" + _lost(page, address)
        return words + (comment(address) + _lost(page, address) if address else "")

    def _href(self, page: Page, found: Found) -> str:
        if new := self._address(page, found[3]):
            return f'{found[1]} href="{new}"'
        return found[1] + _lost(page, found[3])

    def _target(self, page: Page, address: str) -> _Target | None:
        path, _, anchor = map(unquote, address.partition("#"))
        if not path:
            return self._find(page, anchor)
        start = page.project.root if path.startswith("/") else page.project.folder
        file = Path(start, path.lstrip("/").replace("\0", "")).resolve()
        is_page = file.suffix in (*_PAGES, ".html")
        if other := self._pages.get(file.with_suffix("") if is_page else file):
            whole = _Target(other, "", False, other.lesson.title)
            return (anchor and self._find(other, anchor, is_anywhere=False)) or whole
        return None if anchor else self._find(page, path)

    def _address(self, page: Page, address: str) -> str:
        """Where it leads from the lesson. Empty if nowhere."""
        if EXTERNAL.match(address) or re.match(r"mailto:|tel:|#$", address):
            return address
        if target := self._target(page, address):
            return _href(page, target)
        if address.startswith("www."):
            return "https://" + address
        file = page.project.find(unquote(address.partition("#")[0]) or "\0")
        # Another page's source may hold solutions.
        if file and file.is_file() and file.suffix.lower() not in (".qmd", ".md", ".rmd", ".ipynb"):
            copies = (name for name, one in page.lesson.files.items() if one == file)
            return next(copies, "").replace(" ", "%20") or page.lesson.attach(file)
        return ""


def _lost(page: Page, address: str) -> str:
    return page.note(f"the link to {address} leads to nothing that was imported")


def _key(page: Page, target: _Target) -> str:
    if not target.id:
        return f"lesson-{target.page.lesson.name}"
    return target.id if target.page is page else f"{target.page.lesson.name}/{target.id}"


def _href(page: Page, target: _Target) -> str:
    is_here = target.page is page and target.id
    return ("" if is_here else f"../{target.page.lesson.name}/") + f"#{target.id}" * bool(target.id)


def _targets(page: Page) -> dict[str, _Target]:
    """By each name that the original may call them."""
    body = page.lesson.body
    mask = masked(body)
    targets: dict[str, _Target] = {}
    for found in (Found(match, body) for match in _ID.finditer(mask)):
        for label in re.findall(r"\\label\s*\{([^{}]*)\}", found["maths"]):
            targets[label_id(label)] = _Target(page, label_id(label), True)
        if name := found["own"] or found["id"] or found["anchor"]:
            kind = page.destination.kinds.get(found["block"])
            is_numbered = bool(kind.prefix) if kind else not found["anchor"]
            title = re.search(r'title="([^"]*)"', found["rest"])
            is_numbered = is_numbered and ".unnumbered" not in found["rest"]
            words = "" if is_numbered else title[1] if title else found["block"]
            targets[name] = _Target(page, name, is_numbered, words)
    for name in re.findall(r"(?m)^[ \t]*#\| label: *['\"]?([\w:.-]+)", body):
        targets[name] = _Target(page, name, name.startswith(("fig-", "tbl-")))
    depth, levels = 0, list[int]()
    for line in re.finditer(rf"(?m)^[ \t]*:::.*|{HEADING.pattern.removeprefix('(?m)')}", mask):
        if not line[1]:
            depth += 1 if line[0].strip(": \t") else -1
            continue
        heading = Found(line, body)
        if not depth:
            levels = [*(one for one in levels if one < len(line[1])), len(line[1])]
        words, own = NOTE_MARK.sub("", heading[2]), re.findall(r"#([\w:.-]+)", heading[3])
        is_numbered = not depth and len(levels) < 3 and not re.search("unnumbered|^-$", heading[3])
        target = _Target(page, own[0] if own else slug(words)[:80], is_numbered, words)
        # As Pandoc, GitHub and Jupyter name a heading.
        spelt = re.sub(r"[^\w .-]", "", words.lower()).replace(" ", "-")
        for name in (spelt, spelt.lstrip("0123456789.-"), slug(words), words.replace(" ", "-")):
            targets.setdefault(name, target)
        targets[target.id] = target if own else targets[slug(words)]
    for label, name in page.renamed.items():
        if known := targets.get(name) if name else _Target(page, "", True, page.lesson.title):
            targets[label] = known
    return targets
