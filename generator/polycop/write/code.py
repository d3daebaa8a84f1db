"""Highlighted code."""

from functools import lru_cache
from html import escape

from polycop.locks import LEXER_LOCK


@lru_cache(maxsize=512)
def highlighted(code: str, language: str) -> str:
    """HTML whose spans use few classes: k(eyword), s(tring), m (number), c(omment), f(unction)."""
    if not language:
        return escape(code)
    # Slow to import, and many lessons have no code.
    from pygments import lexers, token
    from pygments.util import ClassNotFound

    try:
        with LEXER_LOCK:
            lexer = lexers.get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return escape(code)
    classes = (
        (token.Keyword, "k"),
        (token.Operator.Word, "k"),
        (token.String, "s"),
        (token.Number, "m"),
        (token.Comment, "c"),
        (token.Name.Function, "f"),
        (token.Name.Builtin, "f"),
    )
    pieces = []
    for kind, text in lexer.get_tokens(code):
        name = next((name for parent, name in classes if kind[: len(parent)] == parent), None)
        pieces.append(f'<span class="{name}">{escape(text)}</span>' if name else escape(text))
    return "".join(pieces)
