"""Fallbacks for CSS's `light-dark()`, which Safari lacks before 17.5.

`light-dark(a, b)` becomes `var(--if-light, a) var(--if-dark, b)`. The theme in force leaves its own
property unset, so that its colour is used, and sets the other to nothing.
"""

import re

_LIGHT, _DARK = "--if-light: initial; --if-dark: ;", "--if-light: ; --if-dark: initial;"
_UNSUPPORTED = "@supports not (color: light-dark(#000, #fff))"
#: `.on-light` marks what an author has given a pale background.
_THEMES = f"""
{_UNSUPPORTED} {{
  :root, :root .on-light {{ {_LIGHT} }}
  @media screen {{ :root[data-theme="dark"] {{ {_DARK} }} }}
  @media screen and (prefers-color-scheme: dark) {{ :root:not([data-theme="light"]) {{ {_DARK} }} }}
}}
"""
_TOKEN = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[{};]""", re.DOTALL)
_COLOUR = r"((?:[^(),]|\((?:[^()]|\([^()]*\))*\))+)"
_CALL = re.compile(rf"light-dark\(\s*{_COLOUR},\s*{_COLOUR}\)")


def with_fallbacks(css: str, has_dark_theme: bool) -> str:
    """Each rule that uses `light-dark()` is followed by a copy for browsers without it."""
    fallback = r"var(--if-light, \1) var(--if-dark, \2)" if has_dark_theme else r"\1"
    parts, done, start, rule = [], 0, 0, None
    for token in _TOKEN.finditer(css):
        if token[0] == "{":
            rule = start
        elif token[0] == "}" and rule is not None:
            copy, count = _CALL.subn(fallback, css[rule : token.end()].strip())
            if count:
                # A property takes its value where it is set, so a pale box sets them again.
                copy = copy.replace(":where(:root)", ":where(:root, .on-light)")
                parts += [css[done : token.end()], f"\n{_UNSUPPORTED} {{ {copy} }}"]
                done = token.end()
            rule = None
        if token[0] in ("{", "}", ";"):
            start = token.end()
    return "".join(parts) + css[done:] + (_THEMES if has_dark_theme else "")
