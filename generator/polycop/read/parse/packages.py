"""Commands of common LaTeX packages, written with those that every MathJax knows."""

import re
from functools import partial

from polycop.diagnostics import mistake
from polycop.document.language import Typography
from polycop.document.numbers import Number
from polycop.document.tex import Tokens, tokenise
from polycop.read.macros import Macro, template
from polycop.sentinels import VALUE_END, VALUE_START

#: The names of French and Bulgarian usage.
_OPERATORS = """
    tg cotg ctg cotan cosec arctg arccotg arcctg arccot sh ch th cth argsh argch argth sgn pgcd ppcm
"""
_TEMPLATES = {
    **{name: rf"\operatorname{{{name}}}" for name in _OPERATORS.split()},
    "bm": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "nicefrac": "{}^{#1}/_{#2}",
    "sfrac": "{}^{#1}/_{#2}",
    "degree": r"{}^\circ",
    "euro": r"\text{€}",
    "xspace": "",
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
    for name in ("num", "si", "unit", "SI", "qty", "ang"):
        macros[name] = partial(_quantity, name, style)
    return {"\\" + name: macro for name, macro in macros.items()}


def _quantity(name: str, style: Typography, tokens: Tokens) -> list[str]:
    """siunitx's commands: a number, a unit, or both."""
    command = "\\" + name
    tokens.option()
    if tokens.peek() != "{":
        hint = r"write \qty{9.81}{\meter\per\second\squared}, \num{1e-3} or \unit{kg}"
        raise mistake(f"{command} takes its arguments in braces", hint=hint)
    number = "" if name in ("si", "unit") else _amount(tokens.argument(command), style)
    unit = "" if name in ("num", "ang") else _unit(tokens.argument(command))
    if name == "ang" or (number and unit == r"\mathrm{{}^\circ}"):
        return tokenise(number + r"{}^\circ")
    if number and unit == r"\mathrm{\%}" and not style.percent[0].isspace():
        return tokenise(number + r"\%")
    if unit and r"\pm" in number:
        number = f"({number})"
    return tokenise(r"\,".join(filter(None, (number, unit))))


def _amount(argument: list[str], style: Typography) -> str:
    typed = "".join(token for token in argument if not token.isspace() and token != r"\,")
    return r"\pm ".join(_number(part, style) for part in re.split(r"\\pm|\+-", typed))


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
