"""The text of a BibTeX field as inline nodes.

Exports mix TeX with HTML, and escape either one in the other. So TeX is first turned into text
with HTML tags, and then all the tags are read together.
"""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from polycop.diagnostics import Mistake, Place, mistake
from polycop.document.nodes import Emphasis, InlineMath, Link, Node, RawInline, Text, Title
from polycop.document.tree import plain_text

MAX_FIELD = 10_000

#: Commands of one argument, with the tag that each stands for.
_WRAPPERS = {
    name: tag
    for tag, names in {
        "i": "emph textit textsl mkbibemph mkbibitalic",
        "q": "enquote mkbibquote",
        "sup": "textsuperscript mkbibsuperscript up",
        "sub": "textsubscript mkbibsubscript",
        "span": "textbf textmd textrm textsc textsf texttt textup textnormal text mbox hbox bsc "
        "mkbibbold mkbibacro NoCaseChange nolinkurl path pkg proglang code",
    }.items()
    for name in names.split()
}
_ITALIC_SWITCHES = ("em", "it", "sl", "itshape", "slshape")
_HIDDEN = ("noopsort", "noop", "vphantom", "hphantom", "phantom", "color")
_GREEK = re.findall(
    r"\w+",
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega",
)
#: What pylatexenc lacks.
_SIGNS = {
    **dict.fromkeys(["bf", "sc", "rm", "sf", "tt", "bfseries", "scshape", "upshape"], ""),
    **dict.fromkeys(["normalfont", "relax", "protect", "unskip", "xspace", "allowbreak"], ""),
    **dict.fromkeys(["small", "footnotesize", "/", "@", "-"], ""),
    **dict.fromkeys(["\\", "newline", "newblock", "par", "space", "hspace", "quad", ";", ":"], " "),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX", "XeTeX", "LuaTeX")},
    "textless": "<",
    "textgreater": ">",
    "lt": "<",
    "gt": ">",
    "textbar": "|",
    "slash": "/",
    "textquotedbl": '"',
    "textunderscore": "_",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "hyphen": "-",
    "S": "§",
    "P": "¶",
    "og": "«\u00a0",
    "fg": "\u00a0»",
    "nobreakspace": "\u00a0",
    ",": "\u202f",
    "LaTeXe": "LaTeX2e",
}
#: pylatexenc fails in its own code on a command that lacks an argument.
_TEX_FAULTS = (latexwalker.LatexWalkerError, RecursionError, LookupError, TypeError, AttributeError)
_MEANINGS = latex2text.LatexNodes2Text(strict_latex_spaces=True)
_SYNTAX = latexwalker.get_default_latex_context_db()
_SYNTAX.add_context_category(
    "bibliography",
    macros=[macrospec.MacroSpec(name, "{") for name in (*_WRAPPERS, *_HIDDEN, "ocirc")],
    prepend=True,
)

_ADDRESS = re.compile(
    r"\\url\s*\{([^{}]*)\}|\\href\s*\{([^{}]*)\}|(?<![\"=])(https?://[^\s{}<>]*[^\s{}<>.,;)])"
)
_TAG = re.compile(
    r"<(/?)(?:jats:)?(i|em|italic|q|su[bp]|b|strong|bold|span|scp?|tt|u|p|br|mml:\w+)"
    r"(?:\s+[\w:-]+=[^<>]*)?\s?/?>|\0(\d+)\0",
    re.IGNORECASE,
)
_MATHML_SCRIPT = re.compile(
    r"(<mml:m(su[bp])>\s*<(mml:\w+)[^<>]*>[^<>]*</\3>)(.{0,300}?)</mml:m\2>"
)
#: Zotero and Mendeley escape the formulas of arXiv's titles. Two prices are not a formula.
_ESCAPED_FORMULA = re.compile(r"\$((?=[^$]*[\\^_])[^$\0]+|[A-Za-z][^$\s\0]*)\$(?!\d)")
_ITALICS = ("i", "em", "italic")


def inlines(tex: str, place: Place) -> tuple[Node, ...]:
    if len(tex) > MAX_FIELD:
        raise mistake(f"this field has over {MAX_FIELD:,} characters", place, "shorten it")
    return _Reader(place).read(tex)


def plain(tex: str, place: Place) -> str:
    """Without italics, and with formulas as Unicode has them."""
    root = Title(place, inlines(tex, place))
    try:
        return plain_text(root, lambda formula: _MEANINGS.latex_to_text(f"${formula.tex}$"))
    except _TEX_FAULTS:
        raise _unreadable(place) from None


def verbatim(tex: str) -> str:
    """An address or an identifier, which exports escape though they need not."""
    tex = re.sub(r"\\(?:textasciitilde|~)(?:\{\})?", "~", tex.replace(r"\textunderscore", "_"))
    tex = tex.replace(r"\textless", "<").replace(r"\textgreater", ">")
    return re.sub(r"\\url\b|[\\{}]", "", tex).strip()


class _Reader:
    """Converts the TeX and the HTML of one field to inline nodes."""

    def __init__(self, place: Place) -> None:
        self._place = place
        #: Formulas and links, which leave only their index in the text.
        self._kept: list[Node] = []

    def read(self, tex: str) -> tuple[Node, ...]:
        text = _ADDRESS.sub(self._address, tex)
        text = re.sub(r"\\verb(\W)(.*?)\1", r"\2", text)
        text = self._from_tex(text) if re.search(r"[\\$]", text) else _without_commands(text)
        # Crossref escapes some entities twice.
        for _ in range(2):
            text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
        text = _ESCAPED_FORMULA.sub(lambda found: self._formula(found[1]), text)
        text = re.sub(r'(?<![=\w])"([^"<>=]+)"(?![\w>])', r"<q>\1</q>", text)
        text = _MATHML_SCRIPT.sub(r"\1<\2>\4</\2>", text)
        text = re.sub(r"<br ?/?>", " ", text).replace("'", "’").replace("`", "‘")
        return self._from_html(unicodedata.normalize("NFC", re.sub(" +", " ", text).strip()))

    def _from_tex(self, tex: str) -> str:
        tex = re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", tex).replace(r"$\backslash$", r"{\textbackslash}")
        if len(re.findall(r"(?<!\\)\$", tex)) % 2:
            tex = re.sub(r"(?<!\\)\$", r"\\$", tex)
        try:
            walker = latexwalker.LatexWalker(tex, _SYNTAX, tolerant_parsing=False)
            return self._all(walker.get_latex_nodes()[0])
        except _TEX_FAULTS:
            raise _unreadable(self._place) from None

    def _all(self, nodes: Iterable[Any]) -> str:
        nodes = list(nodes)
        switches = sum(getattr(node, "macroname", "") in _ITALIC_SWITCHES for node in nodes)
        return "".join(map(self._one, nodes)) + "</i>" * switches

    def _one(self, node: Any) -> str:
        if isinstance(node, latexwalker.LatexGroupNode):
            return self._all(node.nodelist)
        if isinstance(node, latexwalker.LatexMathNode):
            opening, closing = node.delimiters
            return self._formula(node.latex_verbatim()[len(opening) : -len(closing)])
        if isinstance(node, latexwalker.LatexMacroNode):
            return self._command(node.macroname, node)
        return str(_MEANINGS.node_to_text(node))

    def _command(self, name: str, node: Any) -> str:
        arguments = [one for one in getattr(node.nodeargd, "argnlist", ()) if one]
        if name in _WRAPPERS:
            return f"<{_WRAPPERS[name]}>{self._all(arguments)}</{_WRAPPERS[name]}>"
        if name in _ITALIC_SWITCHES:
            return "<i>"
        if name in _HIDDEN:
            return ""
        if name in _SIGNS:
            # Authors who write "\LaTeX companion" mean the space that TeX would swallow.
            return _SIGNS[name] + (node.macro_post_space if "TeX" in name else "")
        if name in ("~", "^") and not self._all(arguments):
            return name
        if name == "textcolor":
            return self._all(arguments[-1:])
        if name == "ocirc":
            return self._all(arguments) + "\u030a"
        if name == "ensuremath":
            return self._formula("".join(one.latex_verbatim() for one in arguments))
        if name in ("frac", "sqrt"):
            return self._formula(node.latex_verbatim())
        if name.removeprefix("text").lower() in _GREEK:
            return self._formula("\\" + name.removeprefix("text"))
        if re.search("cite|ref$|^url$", name) or not _MEANINGS.latex_context.get_macro_spec(name):
            hint = "write out the text that it stands for; a formula goes between $ signs"
            raise mistake(rf"the command \{name} cannot be printed here", self._place, hint)
        return str(_MEANINGS.node_to_text(node))

    def _address(self, found: re.Match[str]) -> str:
        address = verbatim(found[1] or found[2] or found[3] or "")
        node: Node = Text(self._place, address)
        if address.startswith(("https://", "http://")):
            node = Link(self._place, (node,), address)
        # The words of \href follow: on paper, they would not say where it leads.
        return self._keep(node) + (" " if found[2] else "")

    def _formula(self, tex: str) -> str:
        return self._keep(InlineMath(self._place, tex, tex))

    def _keep(self, node: Node) -> str:
        self._kept.append(node)
        return f"\0{len(self._kept) - 1}\0"

    def _from_html(self, text: str) -> tuple[Node, ...]:
        """Tags that are left open end with the field, and those that we do not keep vanish."""
        levels: list[tuple[str, list[Node]]] = [("", [])]

        def close() -> None:
            tag, children = levels.pop()
            if tag in _ITALICS:
                levels[-1][1].append(Emphasis(self._place, (*children,)))
            else:
                ends = [RawInline(self._place, text=f"<{end}{tag}>") for end in ("", "/")]
                levels[-1][1].extend([ends[0], *children, ends[1]])

        parts = _TAG.split(text)
        for at in range(0, len(parts), 4):
            nodes = levels[-1][1]
            if words := parts[at]:
                if nodes and isinstance(last := nodes[-1], Text):
                    nodes[-1] = Text(self._place, last.text + words)
                else:
                    nodes.append(Text(self._place, words))
            slash, tag, index = parts[at + 1 : at + 4] or (None, None, None)
            tag = (tag or "").lower()
            if index:
                nodes.append(self._kept[int(index)])
            elif slash and tag == levels[-1][0]:
                close()
            elif not slash and tag in (*_ITALICS, "q", "sub", "sup") and len(levels) < 10:
                levels.append((tag, []))
        while len(levels) > 1:
            close()
        return (*levels[0][1],)


def _without_commands(tex: str) -> str:
    """Most fields have only braces and ligatures, and pylatexenc is slow on a whole library."""
    tex = re.sub(r"_\{([^{}]+)\}", r"<sub>\1</sub>", tex)
    tex = re.sub(r"\^\{([^{}]+)\}", r"<sup>\1</sup>", tex)
    for typed, sign in {"---": "—", "--": "–", "``": "“", "''": "”", "~": "\u00a0"}.items():
        tex = tex.replace(typed, sign)
    return re.sub("[{}]", "", tex)


def _unreadable(place: Place) -> Mistake:
    hint = "check its braces, its $ signs and the arguments of its commands"
    return mistake("cannot read the TeX of this field", place, hint)
