r"""A formula's colours, rewritten as `\textcolor{#rrggbb}{…}` or `\colorbox{#rrggbb}{…}`."""

import re
from collections.abc import Mapping

from polycop.diagnostics import mistake
from polycop.document.tex import Tokens, joined
from polycop.document.tones import BLACK, WHITE, Rgb, as_hex, from_hex, mixed

_COMMAND = re.compile(r"\\(?:(?:text|math)?color|f?colorbox|bbox)(?![A-Za-z])")
_OPENING = {"{": "}", r"\left": r"\right", r"\begin": r"\end"}
#: What ends the reach of \color, beside the end of its group.
_ENDS = ("&", r"\\", r"\cr", r"\middle", r"\over", r"\choose", "$")
#: The inks of xcolor's dvipsnames that CSS does not name, as cyan, magenta, yellow and black in %.
_INKS = dict(
    pair.split("=")
    for pair in re.findall(
        r"\S+",
        """Apricot=0,32,52,0 Bittersweet=0,75,100,24 BlueGreen=85,0,33,0 BrickRed=0,89,94,28
        BurntOrange=0,51,100,0 CarnationPink=0,63,0,0 Cerulean=94,11,0,0 Dandelion=0,29,84,0
        Emerald=100,0,50,0 JungleGreen=99,0,52,0 Mahogany=0,85,87,35 Melon=0,46,50,0
        Mulberry=34,90,0,2 NavyBlue=94,54,0,0 OliveGreen=64,0,95,40 Peach=0,50,70,0
        Periwinkle=57,55,0,0 PineGreen=92,0,59,25 ProcessBlue=96,0,0,0 RawSienna=0,72,100,45
        RedOrange=0,77,87,0 RedViolet=7,90,0,34 Rhodamine=0,82,0,0 RoyalPurple=75,90,0,0
        RubineRed=0,100,13,0 Sepia=0,83,100,70 TealBlue=86,0,34,2 VioletRed=0,81,0,0
        WildStrawberry=0,96,39,0 YellowOrange=0,42,100,0""",
    )
)
_MAX_DEPTH = 40

#: The author's own colours: a model, which may be empty, and a value in it.
Palette = Mapping[str, tuple[str, str]]


def with_colours(tex: str, palette: Palette) -> str:
    if not _COMMAND.search(tex):
        return tex
    return _Painter(palette).painted(Tokens(tex))


class _Painter:
    r"""Black is the text's own colour. White, which is typed to hide, becomes a `\phantom`."""

    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        #: The colours around what is being read, with "" for a coloured box.
        self._around: list[str] = []

    def painted(self, tokens: Tokens) -> str:
        done: list[str] = []
        while tokens:
            token = tokens.pop()
            if token in (r"\textcolor", r"\mathcolor"):
                colour = self._colour(tokens, token)
                done.append(self._inked(colour, tokens.argument(token), is_group=True))
            elif token == r"\color" and done[-1:] in (["^"], ["_"]):
                colour = self._colour(tokens, token)
                done.append("{" + self._inked(colour, tokens.argument(token)) + "}")
            elif token == r"\color":
                colour = self._colour(tokens, token)
                done.append(self._inked(colour, _reach(tokens)))
            elif _COMMAND.fullmatch(token):
                done.append(self._box(token, tokens))
            else:
                done.append(token)
        return joined([*filter(None, done)])

    def _inside(self, colour: str, argument: list[str]) -> str:
        if len(self._around) > _MAX_DEPTH:
            raise mistake(f"colours are nested over {_MAX_DEPTH} deep", hint="simplify the formula")
        self._around.append(colour)
        tex = self.painted(Tokens(joined(argument)))
        self._around.pop()
        return tex

    def _inked(self, colour: str, argument: list[str], is_group: bool = False) -> str:
        if colour == WHITE and "" not in self._around:
            return rf"\phantom{{{self._inside(colour, argument)}}}"
        colour = BLACK if colour == WHITE else colour
        tex = self._inside(colour, argument)
        if not tex.strip() or (colour == BLACK and set(self._around) <= {BLACK, ""}):
            return f"{{{tex}}}" if is_group else " " + tex
        return rf"\textcolor{{{colour}}}{{{tex}}}"

    def _box(self, command: str, tokens: Tokens) -> str:
        if command == r"\bbox":
            settings = [one.strip() for one in "".join(tokens.option() or ()).split(",")]
            has_frame = any(one.startswith("border") for one in settings)
            names = [one for one in settings if re.fullmatch(r"#?[A-Za-z]\w*|#\w+", one)]
            colour = as_hex(self._named(names[0])) if names else WHITE
            words = "$" + self._inside("", tokens.argument(command)) + "$"
        else:
            if has_frame := command == r"\fcolorbox":
                self._colour(tokens, command)
            colour = self._colour(tokens, command)
            words = self._inside("", tokens.argument(command))
        box = rf"\text{{{words}}}" if colour == WHITE else rf"\colorbox{{{colour}}}{{{words}}}"
        return rf"\boxed{{{box}}}" if has_frame else box

    def _colour(self, tokens: Tokens, command: str) -> str:
        model = "".join(tokens.option() or ())
        return as_hex(self._value(model, "".join(tokens.argument(command))))

    def _value(self, model: str, value: str, depth: int = 0) -> Rgb:
        if model.strip() not in ("", "named"):
            return _in_model(model.strip(), value.strip())
        # As in red!30!black. The last colour is white unless it is named.
        first, *parts = (part.strip() for part in value.split("!"))
        colour = self._named(first, depth)
        for share, other in zip(parts[::2], [*parts[1::2], "white"], strict=False):
            if not re.fullmatch(r"100|\d?\d(?:\.\d+)?", share):
                raise mistake(f"'{value}' is not a colour", hint="mix two as in red!30!black")
            colour = mixed(colour, self._named(other, depth), float(share) / 100)
        return colour

    def _named(self, name: str, depth: int = 0) -> Rgb:
        if name in self._palette and depth < 3:
            return self._value(*self._palette[name], depth + 1)
        if name in _INKS:
            return _in_model("cmyk", re.sub(r"\d+", r"\g<0>e-2", _INKS[name]))
        from tinycss2.color3 import RGBA, parse_color

        if not isinstance(colour := parse_color(name), RGBA):
            hint = rf"name one of CSS or xcolor, or write \definecolor{{{name}}}{{HTML}}{{1F5F99}}"
            raise mistake(f"there is no colour '{name}'", hint=hint)
        red, green, blue = (min(max(float(part), 0), 1) for part in colour[:3])
        return red, green, blue


def _in_model(model: str, value: str) -> Rgb:
    if model == "HTML" and re.fullmatch(r"#?[\dA-Fa-f]{6}", value):
        return from_hex("#" + value[-6:])
    try:
        parts = [float(part) / (255 if model == "RGB" else 1) for part in value.split(",")]
    except ValueError:
        parts = []
    match (model.lower(), *parts) if all(0 <= part <= 1 for part in parts) else ():
        case ("rgb", float(red), float(green), float(blue)):
            return red, green, blue
        case ("gray", float(gray)):
            return gray, gray, gray
        case ("cmyk", float(cyan), float(magenta), float(yellow), float(black)):
            return max(1 - cyan - black, 0), max(1 - magenta - black, 0), max(1 - yellow - black, 0)
    hint = "write {HTML}{1F5F99}, {RGB}{31,95,153}, {rgb}{0.1,0.4,0.6}, {gray}{0.5} or {cmyk}{…}"
    raise mistake(f"'{value}' is not a colour in the model '{model}'", hint=hint)


def _reach(tokens: Tokens) -> list[str]:
    r"""What a `\color` applies to: the rest of its group or of its cell."""
    taken: list[str] = []
    depth = 0
    while tokens:
        token = tokens.pop()
        if not depth and token in (*_ENDS, *_OPENING.values(), r"\color"):
            tokens.push([token])
            break
        depth += (token in _OPENING) - (token in _OPENING.values())
        taken.append(token)
    return taken
