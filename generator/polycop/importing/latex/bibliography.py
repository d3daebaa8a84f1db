"""The works of a `thebibliography`, as BibTeX."""

import re

from polycop.importing.latex.tokens import Stream, joined, name_of, split

_YEAR = re.compile(r"(?<![\d/.-])(?:1[6-9]|20)\d\d(?![\d/-])")
#: A title is what is emphasised or quoted, or else follows the first `\newblock`.
_TITLE = re.compile(
    r"(?:\\(?:emph|textit|textsl)\s*\{|\{\\(?:em|it|sl)\b)((?:[^{}]|\{[^{}]*\})*)\}"
    r"|(?:``|«|“|„)(.+?)(?:''|»|”|“)|\\newblock(?!\s*(?:\\emph|\{\\em))(.+?)(?=\\newblock|$)"
)
_INITIALS = re.compile(r"(?:[^\W\d]\.[\s~-]*)+")


def entry(command: str, stream: Stream) -> str:
    """From what follows a `\\bibitem`, or a `\\bib` of amsrefs."""
    stream.option()
    key = stream.name()
    kind, fields = _fields(stream) if command == r"\bib" else ("misc", _guessed(stream.rest()))
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    return "\n".join([f"@{kind}{{{key},", *lines, "}", ""])


def _fields(stream: Stream) -> tuple[str, dict[str, str]]:
    kind, fields = stream.name(), dict[str, str]()
    for _, part in split(stream.argument(), ","):
        field = Stream(part)
        name, value = name_of(field.until("=")), " ".join(joined(field.argument()).split())
        if name.isalpha() and name != "review":
            fields[name] = f"{fields[name]} and {value}" if name in fields else value
    return kind, fields


def _guessed(tokens: list[str]) -> dict[str, str]:
    """Free text. All of it is kept, as the title if its parts cannot be told."""
    words = " ".join(joined(tokens).split())
    title = _TITLE.search(words)
    years = _YEAR.findall(words)
    year = years[-1] if years else ""
    if not title or not all(
        part.count("{") == part.count("}") for part in words.split(title[0], 1)
    ):
        return {"title": _tidy(words), "year": year}
    before, after = (
        _tidy(re.sub(rf"\(?{year}\)?", "", one) if year else one)
        for one in words.split(title[0], 1)
    )
    names: list[str] = []
    for name in filter(None, map(str.strip, re.split(r",|;| (?:and|et|и|\\&) ", before))):
        if names and _INITIALS.fullmatch(name.rstrip(".") + "."):
            names[-1] += ", " + name.rstrip(".") + "."
        else:
            names.append(name)
    heading = _tidy(next(filter(None, title.groups()), ""))
    return {"author": " and ".join(names), "title": heading, "howpublished": after, "year": year}


def _tidy(words: str) -> str:
    return re.sub(r"\s+(?=[,.])", "", words.replace(r"\newblock", " ")).strip(" ,.;:~")
