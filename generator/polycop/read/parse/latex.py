r"""LaTeX's `\ref` and `\cite` in the text, read as the `@` that means the same, and its `\SI`."""

import re

from markdown_it.rules_inline import StateInline

from polycop.document.tex import label_id

_COMMAND = re.compile(
    r"\\(?P<name>(?:eq|auto|[cC])?ref|cite[pt]?|(?:paren|auto|text)cite)\*?"
    r"(?:\[(?P<first>[^][;@$]{0,100})\])?(?:\[(?P<second>[^][;@$]{0,100})\])?"
    r"\{(?P<keys>[^{};@]{1,300})\}"
)
_ARGUMENT = r"\{(?:[^{}$\n]|\{[^{}$\n]*+\})*+\}"
_OPTIONS = r"(?:\[[^][\n]{0,200}\])?"
_QUANTITY = re.compile(
    rf"\\(?:(?:num|si|unit|ang){_OPTIONS}|(?:SI|qty|numrange){_OPTIONS}{_ARGUMENT}"
    rf"|(?:SI|qty)range{_OPTIONS}{_ARGUMENT * 2}){_ARGUMENT}"
)


def latex_command(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    if quantity := _QUANTITY.match(state.src, state.pos, state.posMax):
        if not silent:
            _push(state, "formula", quantity[0])
        state.pos = quantity.end()
        return True
    # A reference may stand alone between dollars, as Jupyter needs it to.
    dollar = "$" if state.src[state.pos] == "$" else ""
    found = _COMMAND.match(state.src, state.pos + len(dollar), state.posMax)
    if not found or not state.src.startswith(dollar, found.end()):
        return False
    if not silent:
        _push(state, *_as_mention(found))
    state.pos = found.end() + len(dollar)
    return True


def _push(state: StateInline, kind: str, content: str) -> None:
    if state.pending.endswith("~"):
        state.pending = state.pending[:-1] + "\u00a0"
    state.push(kind, "", 0).content = content


def _as_mention(found: re.Match[str]) -> tuple[str, str]:
    """The type and the content of the token."""
    name = found["name"]
    if name in ("ref", "eqref"):
        key = label_id(found["keys"])
        return ("citations", f"-@{{{key}}}") if name == "ref" else ("reference", key)
    keys = [label_id(key) if "ref" in name else key.strip() for key in found["keys"].split(",")]
    if name == "Cref":
        keys[0] = keys[0][:1].upper() + keys[0][1:]
    notes = [note.replace("~", " ") for note in found.group("first", "second") if note is not None]
    before, after = ["", "", *notes][-2:]
    if len(keys) == 1 and not notes and ("ref" in name or name in ("citet", "textcite")):
        return "reference", keys[0]
    mentions = "; ".join(f"@{{{key}}}" for key in keys)
    return "citations", f"{before} {mentions}".lstrip() + (f", {after}" if after else "")
