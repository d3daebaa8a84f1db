"""Work out the CSS functions that no SVG library knows. Mermaid writes its colours with them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

#: Variables that each use another twice would otherwise grow without bound.
MAX_LENGTH, MAX_DEPTH = 20_000, 30
_MATHS = ("calc", "min", "max", "clamp")
_KEPT = ("url", "drop-shadow", "blur")
#: Red, green, blue and opacity, from 0 to 1.
Colour = tuple[float, ...]


class UnknownValueError(ValueError):
    """A browser may understand it, and we do not."""


def substituted(css: str, variables: Mapping[str, str], depth: int = 0) -> str | None:
    """None if it uses a variable that has no value, for which a browser drops the declaration."""
    if "var(" not in css:
        return css
    if depth > MAX_DEPTH:
        raise UnknownValueError(css)
    parts: list[str | None] = []
    for token in tinycss2.parse_component_value_list(css):
        if token.type == "function" and token.lower_name == "var":
            name, comma, fallback = tinycss2.serialize(token.arguments).partition(",")
            value = variables.get(name.strip(), fallback if comma else None)
            parts.append(value and substituted(value, variables, depth + 1))
        elif token.type in ("function", "() block"):
            name, inner = (
                (token.name, token.arguments) if token.type == "function" else ("", token.content)
            )
            value = substituted(tinycss2.serialize(inner), variables, depth + 1)
            parts.append(None if value is None else f"{name}({value})")
        else:
            parts.append(token.serialize())
    if sum(len(part or "") for part in parts) > MAX_LENGTH:
        raise UnknownValueError(css)
    return None if None in parts else "".join(filter(None, parts)).strip()


def evaluated(css: str) -> str:
    """A colour, a length or a filter, with plain numbers and rgb() in place of functions."""
    try:
        return "".join(map(_plain, tinycss2.parse_component_value_list(css)))
    except (ValueError, LookupError, ArithmeticError, TypeError, AttributeError) as error:
        raise UnknownValueError(css) from error


def _plain(token: Any) -> str:
    if token.type != "function":
        return str(token.serialize())
    if token.lower_name in _KEPT:
        return f"{token.name}({''.join(map(_plain, token.arguments))})"
    if token.lower_name in _MATHS:
        return f"{_number(token, {}):g}"
    if token.lower_name == "light-dark":
        return "".join(map(_plain, _split(token.arguments, ",")[0]))
    *channels, alpha = (min(max(part, 0), 1) for part in _colour(token))
    numbers = ",".join(str(round(255 * channel)) for channel in channels)
    return f"rgb({numbers})" if alpha == 1 else f"rgba({numbers},{alpha:.3g})"


def _split(tokens: Sequence[Any], *signs: str) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in tokens:
        if token.type == "literal" and token.value in signs:
            parts.append([])
        elif token.type not in ("whitespace", "comment"):
            parts[-1].append(token)
    return parts


def _colour(token: Any) -> Colour:
    name = token.lower_name if token.type == "function" else ""
    if name == "light-dark":
        return _colour(_split(token.arguments, ",")[0][0])
    if name == "color-mix":
        return _mixed(*_split(token.arguments, ","))
    if name == "color" and (words := _split(token.arguments, "/"))[0][0].value == "from":
        return _relative(words[0][1:], words[1] if words[1:] else [])
    colour = parse_color(token)
    return (*(part or 0 for part in colour.to("srgb").coordinates), colour.alpha)


def _mixed(space: list[Any], first: list[Any], second: list[Any]) -> Colour:
    if [word.value for word in space] != ["in", "srgb"]:
        raise ValueError
    shares = [
        next((one.value / 100 for one in side if one.type == "percentage"), None)
        for side in (first, second)
    ]
    a, b = (_colour(next(x for x in side if x.type != "percentage")) for side in (first, second))
    p = shares[0] if shares[0] is not None else 1 - (0.5 if shares[1] is None else shares[1])
    q = shares[1] if shares[1] is not None else 1 - p
    weight = p * a[3] + q * b[3]
    channels = ((p * a[3] * a[i] + q * b[3] * b[i]) / (weight or 1) for i in range(3))
    return (*channels, weight / max(p + q, 1))


def _relative(words: list[Any], opacity: list[Any]) -> Colour:
    origin, space, red, green, blue = words
    is_linear = {"srgb": False, "srgb-linear": True}[space.value]
    *channels, alpha = _colour(origin)
    if is_linear:
        channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    names = dict(zip("rgb", channels, strict=True)) | {"alpha": alpha}
    channels = [_number(word, names) for word in (red, green, blue)]
    if is_linear:
        channels = [
            c * 12.92 if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in channels
        ]
    return (*channels, _number(opacity[0], names) if opacity else alpha)


def _number(token: Any, names: Mapping[str, float]) -> float:
    if token.type == "number" or (token.type == "dimension" and token.lower_unit == "px"):
        return float(token.value)
    if token.type == "ident":
        return names[token.value]
    if token.type == "() block":
        return _sum(token.content, names)
    terms = [_sum(part, names) for part in _split(token.arguments, ",")]
    if token.lower_name == "clamp":
        return max(terms[0], min(terms[1], terms[2]))
    return {"calc": min, "min": min, "max": max}[token.lower_name](terms)


def _sum(tokens: Sequence[Any], names: Mapping[str, float]) -> float:
    terms: list[list[float]] = [[]]
    divides = False
    for token in _split(tokens)[0]:
        if token.type != "literal":
            number = _number(token, names)
            terms[-1].append(1 / number if divides else number)
        elif token.value in "+-":
            terms.append([-1 if token.value == "-" else 1])
        divides = token.type == "literal" and token.value == "/"
    return sum(map(math.prod, terms))
