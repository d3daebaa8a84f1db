"""The text between blocks: formulas, HTML, roles, shortcodes and the leftovers of LaTeX."""

import re
from functools import partial

from polycop.importing.markdown.images import with_images
from polycop.importing.markdown.macros import in_script, take_definitions
from polycop.importing.markdown.page import Page, comment, privacy_of
from polycop.importing.markdown.project import read_settings, read_text
from polycop.importing.markdown.quarto import attributes_of
from polycop.importing.markdown.structure import CODE, COMMENT, MATHS, Found, in_prose
from polycop.importing.markdown.tables import with_pipe_tables
from polycop.read.expand.masking import ID
from polycop.read.jupyter.markdown import Habits, retyped
from polycop.read.jupyter.parts import Line, joined
from polycop.read.macros import DEFINER
from polycop.read.parse.markers import holds_bare_words
from polycop.sentinels import MASKED_BRACE

_UNSEEN = re.compile(
    r"(?is)<(script|style)\b.*?</\1>"
    r"""|<(div|span|p)\b[^<>]*(?:display\s*:\s*none|\shidden\b|class=["']hidden["'])[^<>]*>"""
    r"(?:(?!<\2).)*?</\2>"
)
_SHORTCODE = re.compile(r"\{\{<\s*([\w-]+)\s*(.*?)\s*>\}\}|\{\{\s*([A-Za-z_][\w-]*)\s*\}\}")
_ROLE = re.compile(rf"\{{([A-Za-z][\w:-]*)\}}({CODE}+)|{CODE}+")
_TARGET = re.compile(r"(?m)^[ \t]*\(([^()\s][^()\n]*)\)=[ \t]*$(?:\s*^(#{1,6} .*?)[ \t]*$)?")
_HEADING = re.compile(r"(?m)^( {0,3}#{1,6} .*?) *(?<![\])])\{((?:[#.]|[\w-]+=)[^{}\n]*|-)\}[ \t]*$")
_SPAN = re.compile(r"(?<!!)\[((?:[^][]|\[[^][]*\])*+)\]\{([^{}\n]*)\}")
_TERM = re.compile(
    r"(?m)^(?<![^\n]\n)([^\s:|#\x05].*)\n\n?[ ]{0,3}[:~][ \t]+"
    r"(\S.*(?:\n(?![ ]{0,3}[:~] ).*\S.*|(?:\n[ \t]*)+\n(?:  |\t).*\S.*)*+)"
)
_DISPLAY = re.compile(rf"(?m)^([ \t]*)({MATHS}+)(?:[ \t]+\(([\w:.-]+)\))?(?=[ \t]*(?:\{{#.*)?$)")
_CENTRED = re.compile(
    r'(?m)^<div style="text-align: ?(?:center|middle);?">\n\n((?:(?!</?div)[\s\S])*?)\n\n</div>$'
)
_WORDS = re.compile(r"(\\[A-Za-z]+(?:\{[^{}]*\})?)|[^\W\d_]{2,}(?: [^\W\d_]{2,})+")
_LATEX = re.compile(
    r"(?<!\\)\\(?!(?:eq|auto|[cC])?ref\b|cite|label\b|SI\b|num\b)([A-Za-z]{2,})\*?"
    r"(?:\{((?:[^{}]|\{[^{}]*\})*+)\})?"
)
_STYLES = {"textbf": "**", "emph": "*", "textit": "*", "texttt": "`", "text": "", "textrm": ""}
_SIGNS = {"LaTeX": "LaTeX", "TeX": "TeX", "ldots": "…", "dots": "…", "newline": "<br>"}
_SPACING = re.compile(
    "[vh]space|[vh]fill|(?:small|med|big)skip|(?:no)?indent|centering|(?:new|clear)page|pagebreak"
    "|q?quad|small|footnotesize|scriptsize|normalsize|[lL]arge"
)
_KNOWN_SPANS = re.compile(r"\.(?:underline|smallcaps|mark)|(?:style|color|lang)=.*")
_TAGGED_ROLES = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd"}
_TAGGED_ROLES |= {"u": "u", "underline": "u", "del": "del", "strike": "del"}
_OF_CODE = re.compile(r"(?:\w+:)?(?:func|mod|class|meth|obj|attr|data|exc|code|file|samp|command)")


class _Held:
    """Text that is already a lesson's, and that the next steps must leave alone."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def __call__(self, text: str) -> str:
        self._texts.append(text)
        return f"\x02{len(self._texts) - 1}\x02"

    def restored(self, text: str) -> str:
        return re.sub("\x02(\\d+)\x02", lambda one: self.restored(self._texts[int(one[1])]), text)


def converted_prose(page: Page, text: str) -> str:
    if not text.strip():
        return ""
    hold = _Held()
    text = _without_unseen(page, text, hold)
    text = with_pipe_tables(text, hold)
    text = in_prose(_SHORTCODE, partial(_shortcode, page, hold), text)
    text = text.replace("\\@ref(", "\x06(")
    text = re.sub(r"\(\\#(eq:[\w-]+)\)", r"\\label{\1}", text)
    text = in_prose(_TERM, _term, text)
    text = in_prose(_DISPLAY, partial(_as_typed, page, hold), text)
    habits = Habits(False, False, frozenset([*page.footnotes, *(["^["] if page.is_pandoc else [])]))
    text = joined(retyped([*map(Line, text.split("\n"))], habits)).replace(MASKED_BRACE, "{")
    text = in_prose(
        rf"({MATHS}+)(?:[ \t]+\(([\w:.-]+)\)(?=[ \t]*(?:\n|$)))?", partial(_formula, page), text
    )
    if DEFINER.search(text):
        text = in_prose(
            rf"(?m)^[ \t]*{DEFINER.pattern}(?:.|\n(?!\s*\n))*", partial(_bare, page), text
        )
    text = in_prose(_ROLE, partial(_role, page), text)
    text = in_prose(_TARGET, partial(_target, page), text)
    text = in_prose(_HEADING, _heading, text)
    text = with_images(page, text)
    text = in_prose(_SPAN, partial(_span, page), text)
    text = in_prose(_LATEX, partial(_latex, page), text)
    text = in_prose(r"(?m)^([ \t]*)#\.(?= )", lambda found: f"{found[1]}1.", text)
    text = in_prose(r"(?m)^[ \t]*:{3,}[ \t]*$", lambda _: page.note("a stray ::: is removed"), text)
    text = in_prose(r"(?m)^\. \. \.$", lambda _: "", text)
    text = in_prose(r"\{(?=[{%#])", _brace, text)
    text = re.sub(r"\x06\(([\w:-]+)\)", _bookdown_reference, text).replace("\x06", "\\@ref")
    text = in_prose(r"\n(?:[ \t]*\n){2,}", lambda _: "\n\n", text)
    text = in_prose(_CENTRED, _centred, text)
    return hold.restored(text).strip("\n")


def _without_unseen(page: Page, text: str, hold: _Held) -> str:
    """Comments, scripts and hidden HTML stay as comments. Macros are taken out of them."""

    def aside(found: Found) -> str:
        if macros := in_script(found[0]):
            page.lesson.macros |= macros
            return ""
        rest = take_definitions(found[0], page.lesson.macros)
        if "\x01" in rest:
            return "\n::: instructor\n" + re.sub(r"\A<[^<>]*>|</\w+>\Z", "", rest) + "\n:::\n"
        if rest != found[0] and not re.sub(r"<[^<>]*>|\\[][()]|[$\s]", "", rest):
            return ""
        return hold(
            page.set_aside(
                hold.restored(rest), f"this <{found[1] or found[2]}> is kept as a comment"
            )
        )

    def whole(found: Found) -> str:
        is_safe = found[0].endswith("-->") and not re.search("<!--|:::", found[0][4:])
        return hold(found[0] if is_safe else comment(found[0][4:].removesuffix("-->")))

    text = in_prose(f"{COMMENT}+", whole, text)
    if not page.is_pandoc and page.lesson.original.suffix.lower() == ".md":
        text = in_prose(r"(?m)^ {0,3}%(.*)", lambda found: hold(comment(found[1])), text)
    return in_prose(_UNSEEN, aside, text) if "<" in text else text


def _shortcode(page: Page, hold: _Held, found: Found) -> str:
    name, argument = found[1], found[2]
    if found[3]:
        keys = ("myst.substitutions", "substitutions", "parse.myst_substitutions")
        return page.project.text(*(f"{key}.{found[3]}" for key in keys)) or found[0]
    if name == "meta" and (value := page.project.text(argument)):
        return value
    if name == "var" and (file := page.project.find("/_variables.yml")):
        variable: object = read_settings(read_text(file), file)
        for key in argument.split("."):
            variable = variable.get(key) if isinstance(variable, dict) else None
        if isinstance(variable, str):
            return variable
    if name == "video" and argument and (video := page.project.find(argument.split()[0])):
        return hold(found[0].replace(argument.split()[0], page.lesson.attach(video), 1))
    if name in ("video", "kbd", "pagebreak"):
        return hold(found[0])
    return hold(f"`{found[0]}`" + page.note(f"the shortcode {name} is not converted"))


def _formula(page: Page, found: Found) -> str:
    tex = _as_tex(_with_words(found[1]) if found[1].startswith("$$") else found[1])
    if DEFINER.search(tex):
        tex = re.sub(r"\n\s*\n", "\n", take_definitions(tex, page.lesson.macros))
        if not re.sub(r"\\[][()]|\\require\{\w+\}|[${}\s]", "", tex):
            return ""
        tex = f"${tex[1:-1].strip()}$" if tex[0] == "$" != tex[1] else tex
    if found[2] and tex.startswith("$$") and not page.is_pandoc:
        return f"{tex} {{#{page.identify(found[2], 'eq')}}}"
    return tex + found[0][len(found[1]) :]


def _bare(page: Page, found: Found) -> str:
    return take_definitions(found[0], page.lesson.macros).strip()


def _role(page: Page, found: Found) -> str:
    """MyST's {name}`text`."""
    name, text = found[1], (found[2] or found[0]).strip("`").strip()
    if not name:
        is_live = page.is_pandoc and re.match(r"(?:r|\{r\}) \S", text)
        return found[0] + (page.note("this R code is shown, and not run") if is_live else "")
    words, target = re.findall(r"(?s)\A(?:(.*?)\s*<([^<>]*)>|(.*))\Z", text)[0][:2]
    target = target or text
    match name.lower().removeprefix("prf:").removeprefix("std:").partition(":"):
        case ("eval", _, _):
            return f"`{{python}} {text}`"
        case ("math", _, _):
            return f"${text}$"
        case ("ref" | "numref" | "eq", _, _):
            if re.search(r"%s|\{number\}", words):
                return re.sub(r"%s|\{number\}", lambda _: f"[-@{{{target}}}]", words)
            return f"[{words}](<#{target}>)"
        case ("doc" | "download", _, _):
            return f"[{words or ('' if name == 'doc' else target)}](<{target}>)"
        case ("cite", _, style):
            keys = [f"@{key.strip()}" for key in re.sub(r"\{[^{}]*\}", "", text).split(",")]
            return ", ".join(keys) if style.startswith(("t", "ct")) else f"[{'; '.join(keys)}]"
        case ("term" | "abbr" | "dfn" | "guilabel" | "menuselection" | "index", _, _):
            return words or text
        case ("pep", _, _):
            return f"[PEP {text}](https://peps.python.org/pep-{text:0>4}/)"
    if tag := _TAGGED_ROLES.get(name):
        return f"<{tag}>{text}</{tag}>"
    if _OF_CODE.fullmatch(name):
        return f"`{words or (text.rpartition('.')[2] if text[:1] == '~' else text)}`"
    return found[2] + page.note(f"the role {{{name}}} is not converted")


def _target(page: Page, found: Found) -> str:
    if found[2]:
        return f"{found[2]} {{#{page.identify(found[1], 'sec')}}}"
    return f'<a id="{page.identify(found[1], "")}"></a>\n'


def _heading(found: Found) -> str:
    """Its other classes and settings only adjust a look."""
    attributes = attributes_of(found[2])
    kept = [f"#{attributes.id}"] * bool(attributes.id)
    kept += [".unnumbered"] * ("unnumbered" in attributes.classes)
    # `hide_solutions` reads these.
    kept += [f".{one}" for one in attributes.classes if privacy_of(one)]
    kept += [".hidden"] * (attributes.values.get("visibility") == "hidden")
    return found[1] + (f" {{{' '.join(kept)}}}" if kept else "")


def _span(page: Page, found: Found) -> str:
    attributes = attributes_of(found[2])
    if privacy_of(*attributes.classes) or "content-visible" in attributes.classes:
        return " ".join(
            page.set_aside(found[0], "these words may be private: now a comment").split()
        )
    if _KNOWN_SPANS.fullmatch(found[2].strip()):
        return found[0]
    if {"aside", "column-margin"} & {*attributes.classes}:
        return f"^[{found[1]}]"
    return (f'<a id="{attributes.id}"></a>' if attributes.id else "") + found[1]


def _term(found: Found) -> str:
    """A lesson reads a short term over one paragraph. Any other is set in bold."""
    term, text = found[1], found[2]
    is_caption = re.match(r"\s*\n\|", found.text[found.match.end() : found.match.end() + 50])
    if is_caption or "|" in found.match[1] or "\x02" in term:
        return found[0]
    text = re.sub(r"(?m)^(?: {1,4}|\t)", "", text)
    if re.search(r"\n\s*\n|\$\$|\\begin|(?m:^\s*(?:[-*+]|\d+\.) )|\x01", text):
        return f"**{term.strip('* ')}**\n\n{text}"
    return f"{term}\n: {text}" if len(term) <= 30 else f"**{term.strip('* ')}**\\\n{text}"


def _as_typed(page: Page, hold: _Held, found: Found) -> str:
    """A formula on lines of its own needs no retyping."""
    if "%" in found[0] or DEFINER.search(found[0]) or "\n" not in found[0]:
        return found[0]
    label = f" {{#{page.identify(found[3], 'eq')}}}" if found[3] else ""
    return found[1] + hold(_with_words(_as_tex(found[2]))) + label


def _as_tex(tex: str) -> str:
    """Without the steps of a slide, and without braces that would be read as Jinja."""
    tex = re.sub(r"\\class\{fragment[^{}]*\}", "", tex)
    return re.sub(r"\{(?=\{-?\s)", "{ ", tex)


def _with_words(tex: str) -> str:
    """Bare words would run together, and a lesson takes them for a comment that lost its %."""
    if not holds_bare_words(tex):
        return tex
    return _WORDS.sub(lambda one: one[1] or rf"\text{{{one[0]}}}", tex)


def _latex(page: Page, found: Found) -> str:
    name, argument = found[1], found[2]
    if name in _STYLES and argument:
        return _STYLES[name] + argument.strip() + _STYLES[name]
    if name in _SIGNS or _SPACING.fullmatch(name):
        return _SIGNS.get(name, "")
    if name in ("url", "footnote") and argument:
        return f"<{argument.strip('<>')}>" if name == "url" else f"^[{argument}]"
    if not argument and re.search(r"[\w:.]\Z", found.text[: found.match.start()][-1:]):
        return found[0]  # A path of Windows.
    return f"`{found[0]}`" + page.note(f"\\{name} is LaTeX outside a formula")


def _centred(found: Found) -> str:
    is_picture = re.fullmatch(r"!\[.*\{.*width=.*\}[\0\d]*", found[1])
    return found[1] if is_picture else f"::: center\n{found[1]}\n:::"


def _brace(found: Found) -> str:
    """Any but an id's would be read as Jinja."""
    return "{" if ID.match(found.text, found.match.start()) else "&#123;"


def _bookdown_reference(found: re.Match[str]) -> str:
    return f"@{found[1]}" if found[1].startswith("eq:") else f"[-@{found[1]}]"
