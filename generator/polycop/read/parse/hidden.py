"""What raw HTML would carry to students without showing it."""

import re

_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^<>"'])*+"""
_COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
_CODE = re.compile(rf"(?is)(<(script|style)\b{_ATTRIBUTES}>)(.*?)(?=</\2|\Z)")
_TAG = re.compile(rf"<([A-Za-z][\w:-]*+)({_ATTRIBUTES})>")
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_STYLE = re.compile(r"""(?i)(\sstyle\s*=\s*)("[^"]*"|'[^']*')""")
_CSS_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|url\([^)]*\))|/\*(?s:.*?)(?:\*/|\Z)""")
_UNSEEN = re.compile(
    r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?<![\w-])(?:opacity|font-size)\s*:\s*0(?![.\d])|(?<![\w-])color\s*:\s*transparent"
)
#: Browsers read these as comments.
_DECLARATION = re.compile(r"(?i)<(?:\?(?!xml)|!(?!doctype|\[cdata\[)[a-z\[])[^<>]{0,40}")
_UNSEEN_TAGS = ("template", "noembed", "noframes", "solution", "instructor", "comment")
_PRIVATE_CLASSES = {
    *("solution", "solutions", "instructor", "teacher", "hidden"),
    *("correction", "corrige", "corrigé", "решение"),
}


def without_comments(html: str) -> str:
    """Remove HTML comments, and the comments of styles and scripts."""
    html = _COMMENT.sub("", html)
    html = _CODE.sub(lambda code: code[1] + _bare(code[3], code[2].lower()), html)
    if "/*" not in html:
        return html
    return _STYLE.sub(lambda s: s[1] + s[2][0] + _bare(s[2][1:-1], "style") + s[2][0], html)


def _bare(code: str, element: str) -> str:
    if element == "style":
        return _CSS_COMMENT.sub(lambda found: found[1] or "", code)
    if "//" not in code and "/*" not in code:
        return code
    # Only a lexer can tell a comment from a string or a regular expression.
    from pygments.lexers.javascript import JavascriptLexer
    from pygments.token import Comment, is_token_subtype

    return "".join(
        ("\n" if "\n" in text else " ") if is_token_subtype(kind, Comment) else text
        for _, kind, text in JavascriptLexer().get_tokens_unprocessed(code + "\n")
    ).removesuffix("\n")


def tag_attributes(text: str) -> dict[str, str]:
    """From what follows a tag's name."""
    return {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(text)}


def hidden_part(html: str) -> str | None:
    """The first tag whose contents a student would find in the page's source, and not on it."""
    html = _CODE.sub(r"\1", html)
    if declaration := _DECLARATION.search(html):
        return declaration[0]
    for tag in _TAG.finditer(html):
        attributes = tag_attributes(tag[2])
        is_hidden = (
            tag[1].lower() in _UNSEEN_TAGS
            or "hidden" in (*attributes, attributes.get("type", "").lower())
            or _UNSEEN.search(attributes.get("style", ""))
            or _PRIVATE_CLASSES.intersection(attributes.get("class", "").lower().split())
        )
        if is_hidden and "data-public" not in attributes:
            return " ".join(tag[0].split())[:60]
    return None
