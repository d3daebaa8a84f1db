"""From expanded tokens to elements. Whatever is not understood keeps its name and its words."""

import re
from collections.abc import Sequence
from copy import deepcopy

from polycop.importing.latex import lists, tables
from polycop.importing.latex.conditionals import INSTRUCTOR, LEFT_OUT, SOLUTION
from polycop.importing.latex.declarations import BlockEnvironment
from polycop.importing.latex.definitions import NO_VALUE, Macro, Parameter, is_length
from polycop.importing.latex.expansion import FONT_SWITCHES, LARGE, RESET, Expander
from polycop.importing.latex.formulas import Formula
from polycop.importing.latex.inputs import picture_size
from polycop.importing.latex.prose import Prose
from polycop.importing.latex.tokens import (
    PARAGRAPH,
    Ready,
    Stream,
    is_word,
    joined,
    name_of,
    settings,
    split,
    tokenise,
)
from polycop.importing.tree.elements import Element, Tag, text, unconverted
from polycop.importing.tree.vocabulary import kind_named, kind_within

MAX_NESTING = 60
#: In tokens. A longer argument of a block is a part of its text.
_MAX_TITLE = 150
HEADINGS = {r"\part": -1, r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_STYLES: dict[str, Tag] = {
    **dict.fromkeys((r"\emph", r"\textit", r"\textsl"), "emphasis"),
    r"\textbf": "strong",
    r"\underline": "underline",
    r"\textsc": "smallcaps",
    r"\sout": "struck",
    r"\textsuperscript": "sup",
    r"\textsubscript": "sub",
    r"\footnote": "footnote",
}
#: Pandoc reads these with their argument.
_WITH_ARGUMENT = re.compile(r"""\\(?:["'`^~=.]|[cvuHkrdbt]|enquote|MakeUppercase|uppercase)""")
_REFERENCES = {
    **dict.fromkeys((r"\ref", r"\subref", r"\labelcref"), "number"),
    **dict.fromkeys((r"\eqref", r"\cref", r"\Cref", r"\autoref", r"\vref"), "noun"),
    r"\nameref": "title",
    **dict.fromkeys((r"\pageref", r"\vpageref", r"\cpageref"), "page"),
}
_CITATION = re.compile(
    r"\\(?:[cC]ite(?:[pt]|al[pt]|author|year(?:par)?)?|(?:[pP]aren|[tT]ext|[aA]uto|foot|(?:foot)?full)cite)"
)
_SIGNS = {
    "<": r"\textless{}",
    "&": r"\&",
    "#": r"\#",
    "_": r"\_",
    "^": r"\^{}",
    "$": r"\$",
    "%": r"\%",
    "\\": "",
}
_WHITE = re.compile(r"\{white\}|\[\w+\]\{(?:1,1,1|255,255,255|(?i:FFFFFF))\}")


class Structure:
    """Reads the tokens of one document. Its text is filled in when `prose` has been read."""

    def __init__(self, expander: Expander) -> None:
        self.prose = Prose()
        self._expander = expander
        self._blocks: list[tuple[Element, Element, str]] = []
        self._lists = lists.Lists(self.filled, expander.declared.language)
        self._depth = 0

    def filled(self, parent: Element, tokens: Sequence[str]) -> Element:
        if self._depth >= MAX_NESTING:
            problem = f"this is nested over {MAX_NESTING} deep"
            parent.children.append(
                Element("block", [unconverted(joined(tokens), problem, True)], kind="instructor")
            )
            return parent
        self._depth += 1
        source = self._source(Stream(tokens))
        self._depth -= 1
        return self.prose.later(source, parent)

    def finish(self) -> None:
        """Read the text, and with it the labels that say which kind each block is."""
        self.prose.read()
        for block, label, name in self._blocks:
            block.text = " ".join(label.words().split()).strip(" .:")
            named = kind_named(block.text) or kind_named(name) or kind_within(block.text)
            block.kind = block.kind or (named[0] if named else "theorem")
            title = block.child("title")
            if title and block.kind in ("proof", "remark", "note") and kind_named(title.words()):
                is_solution = kind_named(title.words()) == ("solution", True)
                block.kind = "solution" if is_solution else block.kind
                if is_solution or kind_named(title.words()) == (block.kind, True):
                    block.children.remove(title)

    def _source(self, stream: Stream) -> str:
        """What pandoc is to read."""
        parts: list[str] = []
        while stream:
            token = stream.pop()
            if isinstance(token, Ready):
                parts.append(self.prose.placeholder(self._ready(token)))
                stream.push(token.asides if isinstance(token, Formula) else [])
            elif token == "{":
                inner = stream.until("}")
                parts.append(
                    self.prose.placeholder(self.filled(Element("run"), inner)) if inner else "{}"
                )
            elif token[0] == "\\" and len(token) > 1:
                found = self._command(token, stream)
                parts.append(found if isinstance(found, str) else self.prose.placeholder(found))
            elif (
                token in ("<", ">") and stream.ahead() == token and self._expander.declared.language
            ):
                parts.append("«" if stream.pop() == "<" else "»")
            elif token[0] == "\n" and token != PARAGRAPH:
                # A line whose command left nothing must not read as a blank line.
                parts.append(" ")
            elif token != "}":
                parts.append(_SIGNS.get(token[0], token[0]) + token[1:])
        return "".join(parts)

    def _ready(self, token: Ready) -> Element:
        # A macro may have put one token in several places.
        element = deepcopy(token.element)
        if element.tag != "listing" or not element.children:
            return element
        caption, element.children = element.child("caption"), []
        words = self._expander.expand(tokenise(caption.text)) if caption else []
        title = Element("paragraph", [self.filled(Element("emphasis"), words)])
        return Element("group", [title, element])

    def _command(self, token: str, stream: Stream) -> Element | str:
        if is_word(token):
            stream.skip_spaces()
        if token in FONT_SWITCHES:
            reached = _reach(stream)
            if token == LARGE and len(reached) > _MAX_TITLE:
                stream.push(reached)
                return ""
            return self._command(FONT_SWITCHES[token], Stream(["{", *reached, "}"]))
        if token in _STYLES:
            stream.option()
            return self.filled(Element(_STYLES[token]), stream.argument())
        if token in HEADINGS or token in (r"\paragraph", r"\subparagraph"):
            return self._heading(token, stream)
        if token in _REFERENCES:
            stream.take("*")
            labels = stream.name().split(",") if "ref" in token[2:] else [stream.name()]
            references = [
                Element("reference", text=one.strip(), kind=_REFERENCES[token]) for one in labels
            ]
            return Element("run", [one for each in references for one in (text(", "), each)][1:])
        if _CITATION.fullmatch(token):
            return self._citation(token, stream)
        if _WITH_ARGUMENT.fullmatch(token):
            stream.take("*")
            argument = stream.argument()
            is_letter = name_of(argument) in (r"\i", r"\j")
            return (
                f"{token}{{{name_of(argument) if is_letter else self._source(Stream(argument))}}}"
            )
        return self._other(token, stream)

    def _other(self, token: str, stream: Stream) -> Element | str:
        match token:
            case r"\begin":
                name = stream.name()
                return self._environment(name, Stream(stream.environment(name)))
            case r"\end":
                stream.argument()
                return ""
            case r"\par":
                return PARAGRAPH
            case r"\item":
                return PARAGRAPH + self._source(Stream(stream.option() or [])) + " "
            case r"\\":
                stream.take("*")
                if stream.ahead() == "[":
                    stream.option()
                stream.skip_spaces()
                return Element("break")
            case r"\ ":
                return Element("run", [text(" ")])
            case r"\label":
                return Element("label", text=stream.name())
            case r"\texttt":
                return self.filled(Element("typed"), _as_typed(stream.argument()))
            case r"\url" | r"\nolinkurl":
                address = _address(stream.argument())
                return Element("link", [text(address)], text=address)
            case r"\href":
                return self.filled(
                    Element("link", text=_address(stream.argument())), stream.argument()
                )
            case r"\hyperref":
                label = name_of(stream.option())
                return self.filled(Element("link", text=f"#{label}"), stream.argument())
            case r"\caption" | r"\captionof":
                stream.take("*")
                kind = stream.name() if token == r"\captionof" else ""
                stream.option()
                return self.filled(Element("caption", kind=kind), stream.argument())
            case r"\fbox":
                return self.filled(Element("frame"), stream.argument())
            case r"\color" | r"\textcolor":
                model = stream.option()
                colour = (f"[{name_of(model)}]" if model else "") + f"{{{stream.name()}}}"
                if _WHITE.fullmatch(colour.replace(" ", "")):
                    hidden = stream.argument() if token == r"\textcolor" else _reach(stream)
                    return self._private("instructor", hidden)
                return ""
            case _ if token in (SOLUTION, LEFT_OUT, INSTRUCTOR):
                return self._private(
                    "solution" if token == SOLUTION else "instructor",
                    stream.argument(),
                    token == LEFT_OUT,
                )
        if "@" in token or token in (r"\fi", r"\else", NO_VALUE):
            return ""
        if not is_word(token):
            return token
        if stream.ahead() != "{" or stream.ahead(2) == "{}":
            return token + "{}"
        shown = [unconverted(token, f"{token} is not converted")]
        while stream.ahead() == "{":
            shown += [text("{"), self.filled(Element("run"), stream.argument()), text("}")]
        return Element("run", shown)

    def _private(self, kind: str, tokens: list[str], is_left_out: bool = False) -> Element | str:
        if is_left_out and not re.search(r"(?<![\\\w{])[^\W\d]{3,}\s+[^\W\d]", joined(tokens)):
            return ""
        is_inline = PARAGRAPH not in tokens and r"\begin" not in tokens
        return self.filled(Element("block", kind=kind, is_inline=is_inline), self._itemised(tokens))

    def _heading(self, token: str, stream: Stream) -> Element:
        is_numbered, _, words = not stream.take("*"), stream.option(), stream.argument()
        if token in HEADINGS:
            return self.filled(
                Element("heading", level=HEADINGS[token], is_numbered=is_numbered), words
            )
        while stream.peek() == PARAGRAPH:
            stream.take(PARAGRAPH)
        # LaTeX parts it from the sentence by a wide space.
        is_bare = name_of(words)[-1:].isalnum() and stream.peek() not in (r"\begin", ":", r"\\")
        title = self.filled(Element("strong"), [*words, *"." * is_bare])
        return Element("run", [Element("paragraph"), title, text(" ")])

    def _citation(self, token: str, stream: Stream) -> Element:
        stream.take("*")
        first, second = stream.option(), stream.option()
        before, after = (first, second) if second is not None else (None, first)
        is_narrative = token.lower() in (r"\citet", r"\textcite", r"\citeauthor", r"\citealt")
        citation = Element(
            "citation", kind="narrative" if is_narrative else "year" * ("year" in token)
        )
        keys = [key.strip() for key in stream.name().split(",") if key.strip()]
        for rank, key in enumerate(keys, 1):
            asides = (before if rank == 1 else None, after if rank == len(keys) else None)
            words = [self.filled(Element("run"), aside or []) for aside in asides]
            citation.children.append(Element("cited", words, text=key))
        return citation

    def _environment(self, name: str, body: Stream) -> Element | str:
        declared = self._expander.declared.blocks
        if name in declared:
            return self._block(name, declared[name], body)
        if name in lists.ENVIRONMENTS:
            return self._lists.read(name, body)
        match name:
            case "tabular":
                return tables.table(body, self.filled)
            case "figure" | "table":
                body.option()
                return self.filled(Element("float", kind=name), body.rest())
            case "subfigure" | "minipage":
                while body.option() is not None:
                    pass
                size, content = picture_size({"width": body.name()}), body.rest()
                if name == "minipage" and r"\captionof" not in content:
                    return self.filled(Element("group", size=size), content)
                return self.filled(
                    Element("float", kind="figure", size=size * (name == "subfigure")), content
                )
            case "quote":
                return self.filled(Element("quote"), body.rest())
            case "@box":
                options = settings(body.argument())
                title = options.get("title") or options.get("frametitle")
                if not title or title == [NO_VALUE]:
                    return self.filled(Element("quote"), body.rest())
                body.push(["[", "{", *title, "}", "]"])
                return self._block(name, BlockEnvironment("note"), body)
            case "thebibliography":
                return ""
            case "algorithm" | "algorithm*":
                return self._algorithm(body)
        if named := kind_named(name):
            label = [*name.rstrip("*").capitalize()] * (not named[1])
            return self._block(name, BlockEnvironment(named[0], label, name[-1] != "*"), body)
        shown = unconverted(rf"\begin{{{name}}}", f"the environment '{name}' is not converted")
        ending = Element("paragraph", [Element("code", text=rf"\end{{{name}}}")])
        inner = self.filled(Element("group"), self._itemised(body.rest()))
        return Element("group", [Element("paragraph", [shown]), inner, ending])

    def _itemised(self, tokens: list[str]) -> list[str]:
        """Items outside a list are in one that an environment's own definition opens."""
        parts = split(tokens, (r"\item", r"\Question"))
        if len(parts) == 1:
            return tokens
        name = "itemize" if parts[1][0] == r"\item" else "enumerate"
        rest = tokens[len(parts[0][1]) :]
        return [*parts[0][1], r"\begin", *f"{{{name}}}", *rest, r"\end", *f"{{{name}}}"]

    def _block(self, name: str, model: BlockEnvironment, body: Stream) -> Element:
        block = Element("block", kind=model.kind, is_numbered=model.is_numbered)
        self._blocks.append((block, self.filled(Element("run"), model.label), name))
        arguments = Macro(model.parameters).arguments(body)
        if model.label_prefix is not None:
            label = name_of(arguments.pop())
            block.children.append(Element("label", text=model.label_prefix + label))
            arguments = arguments[1:]
        title: list[str] = []
        for parameter, argument in zip(
            model.parameters[-len(arguments) :], arguments, strict=False
        ):
            if not name_of(argument) or argument[0] == NO_VALUE or is_length(argument):
                continue
            if _is_settings(argument, parameter):
                options = settings(argument)
                if "label" in options:
                    block.children.append(Element("label", text=name_of(options["label"])))
                argument = next(filter(None, map(options.get, ("title", "subtitle", "name"))), [])
            if parameter.kind not in "st" and argument:
                title += [",", " "] * bool(title) + argument
        if len(title) > _MAX_TITLE or PARAGRAPH in title:
            body.push(["{", *title, "}", PARAGRAPH])
        elif title and kind_named(name_of(title)) != (model.kind, True):
            block.children.append(self.filled(Element("title"), title))
        return self.filled(block, self._itemised(body.rest()))

    def _algorithm(self, body: Stream) -> Element:
        block = Element("block", kind="algorithm")
        body.option()
        steps: list[str] = []
        while body:
            if (token := body.pop()) == r"\caption":
                body.option()
                block.children.append(self.filled(Element("title"), body.argument()))
            else:
                steps.append(token)
        has_steps = len(split(steps, [r"\item"])) > 1
        return self.filled(block, self._itemised([r"\item"] * has_steps + steps))


def _reach(stream: Stream) -> list[str]:
    """What a switch applies to."""
    (_, reached), *others = split(stream.rest(), [RESET])
    stream.push([one for reset, part in others for one in (reset, *part)])
    return reached


def _is_settings(argument: list[str], parameter: Parameter) -> bool:
    return parameter.kind != "m" and bool(re.match(r"\s*[a-z-]{3,}\s*=", joined(argument)))


def _address(tokens: list[str]) -> str:
    return re.sub(r"\\(?=[\W_])|\s", "", name_of(tokens).replace(r"\textasciitilde", "~"))


def _as_typed(tokens: list[str]) -> list[str]:
    """In code, dashes and quotes are the signs that were typed."""
    return [Ready(one, text(one)) if one in tuple("-'`\"<>") else one for one in tokens]
