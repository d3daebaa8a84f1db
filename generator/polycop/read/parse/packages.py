"""Commands of common LaTeX packages, written with those that every MathJax knows."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

from polycop.diagnostics import mistake
from polycop.document.language import Typography
from polycop.document.numbers import Number
from polycop.document.tex import Tokens, joined, tokenise
from polycop.read.macros import Macro, template
from polycop.sentinels import VALUE_END, VALUE_START

#: The names of French and Bulgarian usage, and those of the package physics.
_OPERATORS = """
    tg cotg ctg cotan cosec arctg arccotg arcctg arccot sh ch th cth argsh argch argth sgn pgcd ppcm
    Tr tr rank erf
"""
#: The capitals that look like Latin ones.
_GREEK = "Alpha Beta Epsilon Zeta Eta Iota Kappa Mu Nu Omicron Rho Tau Chi"
_TEMPLATES = {
    **{name: rf"\operatorname{{{name}}}" for name in _OPERATORS.split()},
    "bm": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "nicefrac": "{}^{#1}/_{#2}",
    "sfrac": "{}^{#1}/_{#2}",
    "degree": r"{}^\circ",
    "euro": r"\text{€}",
    "hdots": r"\dots",
    "cancelto": r"\overset{#1}{\cancel{#2}}",
    "mathlarger": "{#1}",
    "mathsmaller": "{#1}",
    "emph": r"\textit{#1}",
    "textsl": r"\textit{#1}",
    "textsc": r"\text{#1}",
    "qed": r"\quad\square",
    **dict.fromkeys(("toprule", "midrule", "bottomrule"), r"\hline"),
    **dict.fromkeys(("numprint", "nombre"), r"\num{#1}"),
    **dict.fromkeys(("xspace", "qedhere", "protect", "allowdisplaybreaks", "displaybreak"), ""),
    # KaTeX's own, which MyST and VS Code use.
    **{name: rf"\mathbb{{{name}}}" for name in "RNZQC"},
    **{
        name: rf"\mathrm{{{letter}}}"
        for name, letter in zip(_GREEK.split(), "ABEZHIKMNOPTX", strict=True)
    },
    "reals": r"\mathbb{R}",
    "bold": r"\mathbf{#1}",
    "infin": r"\infty",
    "argmin": r"\operatorname*{arg\,min}",
    "argmax": r"\operatorname*{arg\,max}",
    # physics and braket.
    "dd": r"\mathop{}\!\mathrm{d}",
    "vb": r"\mathbf{#1}",
    "vu": r"\hat{\mathbf{#1}}",
    "order": r"\mathcal{O}\left(#1\right)",
    "comm": r"\left[#1,#2\right]",
}
#: What stands before and after the argument. A star changes only the size.
_FENCED = {
    "abs": (r"\left\lvert", r"\right\rvert"),
    "norm": (r"\left\lVert", r"\right\rVert"),
    **dict.fromkeys(("bra", "Bra"), (r"\left\langle", r"\right\rvert")),
    **dict.fromkeys(("ket", "Ket"), (r"\left\lvert", r"\right\rangle")),
    **dict.fromkeys(("braket", "Braket", "expval"), (r"\left\langle", r"\right\rangle")),
}
_FIXED = {name: template("\\" + name, body.count("#"), body) for name, body in _TEMPLATES.items()}
_PREFIXES = dict(
    pair.split("=")
    for pair in re.findall(
        r"\S+",
        r"femto=f pico=p nano=n micro=\text{µ} milli=m centi=c deci=d deca=da hecto=h kilo=k mega=M"
        " giga=G tera=T peta=P exa=E kibi=Ki mebi=Mi gibi=Gi tebi=Ti",
    )
)
_UNITS = dict(
    pair.split("=")
    for pair in re.findall(
        r"\S+",
        r"""meter=m metre=m gram=g kilogram=kg second=s ampere=A kelvin=K mole=mol candela=cd
        hertz=Hz newton=N pascal=Pa joule=J watt=W coulomb=C volt=V farad=F ohm=\Omega siemens=S
        weber=Wb tesla=T henry=H lumen=lm lux=lx becquerel=Bq gray=Gy sievert=Sv radian=rad
        steradian=sr liter=L litre=L minute=min hour=h day=d tonne=t hectare=ha bar=bar decibel=dB
        electronvolt=eV dalton=Da astronomicalunit=au bit=bit byte=B percent=\% degree={}^\circ
        celsius={}^\circ{}C degreeCelsius={}^\circ{}C angstrom=\text{Å} um=\text{µ}m
        us=\text{µ}s katal=kat""",
    )
) | {
    name: name
    for name in re.findall(
        r"\S+",
        "m km cm mm nm g kg mg s ms ns A mA K mol Hz kHz MHz GHz N Pa J kJ W kW kWh V mV L mL",
    )
}
_POWERS_BEFORE = {"square": "2", "cubic": "3"}
_POWERS_AFTER = {"squared": "2", "cubed": "3"}
_NUMBER = re.compile(r"([-+]?)(\d{0,60})(?:[.,](\d+))?(?:[eEdD]([-+]?\d{1,4}))?", re.ASCII)


def package_macros(style: Typography) -> dict[str, Macro]:
    macros = dict(_FIXED)
    macros["ensuremath"] = lambda tokens: tokens.argument(r"\ensuremath")
    macros |= dict.fromkeys(("require", "vspace"), _nothing)
    macros |= {name: partial(_fenced, name) for name in _FENCED}
    macros |= {"dv": partial(_derivative, r"\mathrm{d}"), "pdv": partial(_derivative, r"\partial")}
    macros |= {"@ifnextchar": _if_next, "@ifstar": _if_star}
    for name in ("num", "si", "unit", "SI", "qty", "ang", "numrange", "SIrange", "qtyrange"):
        macros[name] = partial(_quantity, name, style)
    return {"\\" + name: macro for name, macro in macros.items()}


def _nothing(tokens: Tokens) -> list[str]:
    tokens.take("*")
    tokens.argument("this command")
    return []


def _if_next(tokens: Tokens) -> list[str]:
    sign, then, otherwise = (tokens.argument(r"\@ifnextchar") for _ in range(3))
    return then if [tokens.peek()] == sign else otherwise


def _if_star(tokens: Tokens) -> list[str]:
    then, otherwise = (tokens.argument(r"\@ifstar") for _ in range(2))
    return then if tokens.take("*") else otherwise


def _fenced(name: str, tokens: Tokens) -> list[str]:
    tokens.take("*")
    held = tokens.argument("\\" + name)
    if name == "braket" and "|" not in held and tokens.peek() == "{":
        held += ["|", *tokens.argument(r"\braket")]
    elif name == "expval" and tokens.peek() == "{":
        state = tokens.argument(r"\expval")
        held = [*state, "|", *held, "|", *state]
    opening, closing = _FENCED[name]
    return ["{", *tokenise(opening), *held, *tokenise(closing), "}"]


def _derivative(sign: str, tokens: Tokens) -> list[str]:
    r"""`\dv{x}`, `\dv[2]{f}{x}` and `\pdv{f}{x}{y}`."""
    tokens.take("*")
    order = joined(tokens.option() or [])
    parts = [joined(tokens.argument(r"\dv"))]
    while tokens.peek() == "{" and len(parts) < (3 if sign == r"\partial" else 2):
        parts.append(joined(tokens.argument(r"\dv")))
    function, *variables = parts if len(parts) > 1 else ["", *parts]
    power = f"^{{{order}}}" if order else ""
    below = r"\,".join(f"{sign} {{{one}}}{power}" for one in variables)
    return tokenise(
        rf"\frac{{{sign}{'^2' if len(variables) > 1 else power} {function}}}{{{below}}}"
    )


def _quantity(name: str, style: Typography, tokens: Tokens) -> list[str]:
    """siunitx's commands: a number, a unit, or both."""
    command = "\\" + name
    pairs = (one.partition("=") for one in "".join(tokens.option() or ()).split(","))
    options = {key.strip(): value.strip() for key, _, value in pairs}
    if tokens.peek() != "{":
        hint = r"write \qty{9.81}{\meter\per\second\squared}, \num{1e-3} or \unit{kg}"
        raise mistake(f"{command} takes its arguments in braces", hint=hint)
    count = 0 if name in ("si", "unit") else 2 if name.endswith("range") else 1
    amounts = (_amount(tokens.argument(command), style, options) for _ in range(count))
    number = r"\text{–}".join(amounts)
    unit = "" if name in ("num", "numrange", "ang") else _unit(tokens.argument(command))
    if name == "ang" or (number and unit == r"\mathrm{{}^\circ}"):
        return tokenise(number + r"{}^\circ")
    if number and unit == r"\mathrm{\%}" and not style.percent[0].isspace():
        return tokenise(number + r"\%")
    if unit and r"\pm" in number:
        number = f"({number})"
    return tokenise(r"\,".join(filter(None, (number, unit))))


def _amount(argument: list[str], style: Typography, options: dict[str, str]) -> str:
    """Of the options, those that only adjust a look are ignored."""
    if options.get("parse-numbers") == "false":
        return joined(argument)
    typed = "".join(token for token in argument if not token.isspace() and token != r"\,")
    parts = (_rounded(part, options) for part in re.split(r"\\pm|\+-", typed))
    return r"\pm ".join(_number(part, style) for part in parts)


def _rounded(typed: str, options: dict[str, str]) -> str:
    mode, precision = options.get("round-mode"), options.get("round-precision", "2")
    found = re.fullmatch(r"([-+]?\d{1,60}(?:\.\d{1,60})?)([eEdD].*)?", typed)
    if mode not in ("places", "figures") or not found or not re.fullmatch(r"\d\d?", precision):
        return typed
    number = Decimal(found[1])
    last = -int(precision) + (number.adjusted() + 1 if mode == "figures" else 0)
    rounded = number.quantize(Decimal(f"1e{last}"), ROUND_HALF_UP, Context(prec=200))
    return f"{rounded:f}{found[2] or ''}"


def _number(typed: str, style: Typography) -> str:
    # A macro, a computed value, or a comma that may group thousands: read like the rest.
    if not typed or re.search(rf"\\|{VALUE_START}|^[-+]?[1-9]\d{{0,2}},\d{{3}}(?!\d)", typed):
        return typed.replace(",", "{,}") if VALUE_START not in typed else typed
    if not (found := _NUMBER.fullmatch(typed)):
        raise mistake(f"'{typed}' is not a number", hint="write it as 12500.75 or 1.5e-3")
    sign, whole, fraction, exponent = found.groups()
    if exponent and not whole and not fraction:
        return f"{sign}10^{{{int(exponent)}}}"
    digits = (whole or "0") + (f".{fraction}" if fraction else "")
    number = Number(digits, int(exponent) if exponent else None, grouped=digits[0] != "0")
    return sign + VALUE_START + number.tex(style) + VALUE_END


def _unit(argument: list[str]) -> str:
    tokens = Tokens("")
    tokens.push(argument)
    # Each factor is a symbol, the sign of its power, and that power.
    factors: list[list[str]] = []
    prefix = sign = power = ""
    is_literal = False
    while tokens.peek():
        token = tokens.pop()
        name = token[1:] if token.startswith("\\") else ""
        if name == "per":
            sign = "-"
        elif name in _PREFIXES:
            prefix = _PREFIXES[name]
        elif name in _POWERS_BEFORE:
            power = _POWERS_BEFORE[name]
        elif factors and (name in _POWERS_AFTER or name == "tothe"):
            factors[-1][2] = _POWERS_AFTER.get(name) or "".join(tokens.argument(token))
        elif token in (".", "~"):
            is_literal = False
        else:
            symbol = _UNITS.get(name, token)
            if token in ("^", "_"):
                symbol += "{" + "".join(tokens.argument(token)) + "}"
            elif symbol[1:].isalpha() and symbol.startswith("\\"):
                symbol += " "
            continues = is_literal and not (prefix or sign or power)
            if factors and not any(factors[-1][1:]) and (continues or token in ("^", "_", "/")):
                factors[-1][0] += symbol
            else:
                factors.append([prefix + symbol, sign, power])
            prefix = sign = power = ""
            is_literal = name not in _UNITS
    if prefix or sign or power:
        hint = r"name a unit after \per or a prefix, as in \kilo\meter\per\hour"
        raise mistake("this unit is incomplete", hint=hint)
    written = (
        symbol + (f"^{{{sign}{power or 1}}}" if sign or power else "")
        for symbol, sign, power in factors
    )
    return r"\mathrm{" + r"\,".join(written) + "}"
