"""Apply a drawing's CSS as a browser would, and leave plain values on each element."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from polycop.diagnostics import mistake
from polycop.engines.svg import local_name
from polycop.engines.weasyprint.svg.values import UnknownValueError, evaluated, substituted

Style = dict[str, str]
#: Those whose functions are worked out. Getting one wrong could hide a label or a line.
_EVALUATED = re.compile(
    r"fill|stroke|filter|font-size|stroke-width|stroke-dasharray|(.*-)?(color|opacity)"
)
_GEOMETRY = ("r", "rx", "ry")
_FONT = re.compile(r"(.{0,80}?)(\d*\.?\d+(?:px|pt|em|%))(?:\s*/\s*\S+)?\s+(.*)", re.DOTALL)


def flatten_styles(root: Element) -> dict[Element, Style]:
    """The declarations of each element, which also become its `style`. Fonts become ours."""
    matcher = cssselect2.Matcher()
    for sheet in (one for one in root.iter() if local_name(one) == "style"):
        for selector, declarations in _rules(tinycss2.parse_stylesheet(sheet.text or "", True)):
            matcher.add_selector(selector, declarations)
        sheet.text = ""
    styles: dict[Element, Style] = {}
    scopes: dict[Element, Style] = {}
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        layers = [declared for *_, pseudo, declared in matcher.match(wrapper) if not pseudo]
        layers.append(_declarations(element.attrib.pop("style", "")))
        own = {
            name: element.attrib.pop(name)
            for name, value in list(element.items())
            if name == "font-family" or ("(" in value and _EVALUATED.fullmatch(name))
        }
        for importance in (0, 1):
            for layer in layers:
                own |= layer[importance]
        variables = scopes[wrapper.parent.etree_element] if wrapper.parent else {}
        if defined := {name: own.pop(name) for name in list(own) if name.startswith("--")}:
            variables = variables | defined
        scopes[element] = variables
        styles[element] = style = dict(_plain(own, variables))
        element.attrib |= {name: style.pop(name) for name in _GEOMETRY if name in style}
        if style:
            element.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
    return styles


def _rules(rules: Any) -> Iterator[tuple[Any, tuple[Style, Style]]]:
    for rule in rules:
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # A browser skips such a rule too.
            declarations = _declarations(tinycss2.serialize(rule.content))
            yield from ((selector, declarations) for selector in selectors)
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer"):
            is_for_paper = not re.search(r"dark|max-|not |forced", tinycss2.serialize(rule.prelude))
            if rule.content and is_for_paper:
                yield from _rules(tinycss2.parse_rule_list(rule.content, True))


@lru_cache(maxsize=1024)
def _declarations(css: str) -> tuple[Style, Style]:
    """The ordinary ones, and the important ones."""
    layers: tuple[Style, Style] = ({}, {})
    for one in tinycss2.parse_blocks_contents(css, skip_comments=True):
        if one.type == "declaration":
            name = one.name if one.name.startswith("--") else one.lower_name
            layers[one.important][name] = tinycss2.serialize(one.value).strip()
    return layers


def _plain(style: Style, variables: Style) -> Iterator[tuple[str, str]]:
    for name, written in style.items():
        try:
            if not (value := substituted(written, variables)):
                continue
            if "(" in value and _EVALUATED.fullmatch(name):
                value = evaluated(value)
        except UnknownValueError:
            message = f"has a style that cannot be printed, {name}: {written[:60]}"
            raise mistake(message, hint="export it as PNG") from None
        if name == "font" and (font := _FONT.fullmatch(value)):
            yield "font-weight", "bold" if re.search("bold|[6-9]00", font[1]) else "normal"
            yield "font-style", "italic" if re.search("italic|oblique", font[1]) else "normal"
            yield "font-size", font[2]
            yield "font-family", _family(font[3])
        else:
            yield name, _family(value) if name == "font-family" else value


def _family(wanted: str) -> str:
    wanted = wanted.lower()
    if re.search(r"mono|courier|consol|menlo|code", wanted):
        return "Polycop Code"
    is_serif = re.search(r"serif|times|georgia|cambria|roman", wanted) and "sans" not in wanted
    return "Polycop Serif" if is_serif else "Polycop Sans"
