"""What a translation must keep of a cell: all but its comments, its strings and its output."""

from functools import lru_cache

from polycop.document.nodes import Cell, Figure, N, Node
from polycop.locks import LEXER_LOCK


@lru_cache(maxsize=1024)
def code_lines(code: str) -> tuple[tuple[int, str], ...]:
    """Each statement's first line, from 0, with its indentation and its tokens.

    Python's own tokenizer would stop at a magic, or at code that students must complete.
    """
    from pygments import token
    from pygments.lexers.python import PythonLexer

    with LEXER_LOCK:
        lexer = PythonLexer()
    lines = code.split("\n")
    statements: list[tuple[int, list[str]]] = []
    line = depth = done = 0
    is_open = False
    for start, kind, text in lexer.get_tokens_unprocessed(code + "\n"):
        line, done = line + code.count("\n", done, start), start
        is_string = token.is_token_subtype(kind, token.String)
        if not is_string and (
            token.is_token_subtype(kind, token.Comment) or not text.strip("\\ \t\n")
        ):
            is_open = is_open and (depth > 0 or "\n" not in text or text.startswith("\\"))
            continue
        if not is_open:
            own = lines[min(line, len(lines) - 1)].expandtabs(4)
            statements.append((line, [" " * (len(own) - len(own.lstrip()))]))
        is_open, tokens = True, statements[-1][1]
        if not is_string:
            depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
            tokens.append(text)
        elif tokens[-1] != '"…"':
            tokens.append('"…"')
    return tuple((first, " ".join(tokens)) for first, tokens in statements)


def code_shape(code: str) -> str:
    return "\n".join(shape for _, shape in code_lines(code))


def without_outputs(body: N) -> N:
    """The same tree, where a cell holds only the captions that the author wrote."""

    def bare(node: Node) -> tuple[Node]:
        if not isinstance(node, Cell):
            return (node,)
        figures = (one for one in node.children if isinstance(one, Figure))
        return (node.with_children(one.with_children(one.children[-1:]) for one in figures),)

    return body.rewrite(bare)
