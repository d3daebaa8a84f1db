"""What a formula has in common with its translation."""

import re

from polycop.document.nodes import Math

_WORDS = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}")
#: The maths and the computed values among words.
_NOT_WORDS = re.compile(r"\$.*?\$|\{-?\d[^{}]*\}")
_SPACING = re.compile(r"\\[,;:! ]|\\q?quad\b|\s|~")
_COMMAND = re.compile(r"\\operatorname\s*\{([a-z]+)\}|\\([A-Za-z]+)")
#: Commands that mean the same as another, or only set a size.
_SYNONYMS = {
    **dict.fromkeys(("leq", "leqslant"), r"\le"),
    **dict.fromkeys(("geq", "geqslant"), r"\ge"),
    **dict.fromkeys(("dfrac", "tfrac"), r"\frac"),
    **dict.fromkeys(("ldots", "cdots"), r"\dots"),
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(("rg", "rang"), r"\rank"),
    **dict.fromkeys(("cotg", "cotan"), r"\cot"),
    "displaystyle": "",
    "neq": r"\ne",
    "rightarrow": r"\to",
    "varnothing": r"\emptyset",
    "tg": r"\tan",
    "arctg": r"\arctan",
    "sh": r"\sinh",
    "ch": r"\cosh",
    "th": r"\tanh",
    "pgcd": r"\gcd",
    "ppcm": r"\lcm",
    "sep": ",",
}
_SHORT_SCRIPT = re.compile(r"([_^])\{(\w|\\[A-Za-z]+)\}")
_INTERVAL = re.compile(r"([][(])([^][(),;]{1,80})[,;]([^][(),;]{1,80})([][)])")


def formula_shape(node: Math) -> str:
    """A formula without its words, spacing and final punctuation, in one of its spellings."""
    tex = _WORDS.sub(lambda words: "".join(_NOT_WORDS.findall(words[0])), node.neutral)
    tex = _COMMAND.sub(
        lambda name: _SYNONYMS.get(name[1] or name[2], "\\" + (name[1] or name[2])), tex
    )
    tex = _SPACING.sub("", tex).replace("{,}", ".").rstrip(".,;")
    return _INTERVAL.sub(_english_interval, _SHORT_SCRIPT.sub(r"\1\2", tex))


def formula_words(node: Math) -> str:
    """The author's words in a formula, which a translation rewrites."""
    held = (words.partition("{")[2] for words in _WORDS.findall(node.neutral))
    return " ".join(_NOT_WORDS.sub(" ", words) for words in held)


def _english_interval(found: re.Match[str]) -> str:
    opening, low, high, closing = found.groups()
    if opening + closing == "()":
        return found[0]  # The semicolon of f(x; θ) has a meaning.
    return f"{opening.replace(']', '(')}{low},{high}{closing.replace('[', ')')}"
