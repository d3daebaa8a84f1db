"""Choose, among the forms in which an object shows itself, the one that a page can hold."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from polycop.engines.python.html_tables import Markup
from polycop.engines.python.terminal import clean, rendered
from polycop.results.cells import Html, Image, Latex, Markdown, Omitted, Output, Printed

#: The type under which a bundle holds outputs that are ready.
READY = "application/x-polycop"
_IMAGES: dict[str, Literal["png", "jpeg", "gif", "webp", "svg"]] = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpeg",
    "image/gif": "gif",
    "image/webp": "webp",
}
#: What the type or the HTML of an interactive output holds, and the library that it tells of.
_LIBRARIES = {
    "jupyter.widget": "ipywidgets",
    "plotly": "Plotly",
    "vega": "Vega-Altair",
    "bokeh": "Bokeh",
    "holoviews": "HoloViews",
}
_MEDIA = {"img", "svg", "iframe", "video", "audio", "object", "embed", "hr", "math", "progress"}
_FORMULA = re.compile(
    r"\$\$([^$]+)\$\$|\$([^$]+)\$|\\\[((?:(?!\\\]).)+)\\\]|(\\begin\{.+\\end\{[\w*]+\})", re.DOTALL
)


def outputs_of(data: Mapping[str, Any], metadata: Mapping[str, Any]) -> Sequence[Output]:
    """The order of preference is Jupyter's, but for what needs a browser and a kernel."""
    if READY in data:
        return tuple(data[READY])
    markup = Markup(html) if (html := clean(str(data.get("text/html", "")))) else None
    # Many notebooks restyle Jupyter's page, and set MathJax up in the same HTML.
    is_theme = markup and "style" in markup.tags and markup.tags <= {"style", "link", "script"}
    if markup and (is_theme or "script" not in markup.tags):
        is_visible = markup.text or markup.tags & _MEDIA
        return markup.tables() or ([Html(html.strip(), markup.text)] if is_visible else [])
    plain, spans = rendered(str(data.get("text/plain", "")))
    if "text/markdown" in data:
        return [Markdown(clean(data["text/markdown"]))]
    if latex := clean(data.get("text/latex", "")).strip():
        if not (formula := _FORMULA.fullmatch(latex)):
            return [Markdown(latex)]
        tex = next(filter(None, formula.groups())).strip().removeprefix(r"\displaystyle ")
        return [Latex(tex, tex if plain.startswith("<IPython.") else plain)]
    for kind in _IMAGES:
        if kind in data:
            return [_image(kind, data[kind], metadata.get(kind) or {})]
    if "application/json" in data:
        text = json.dumps(data["application/json"], indent=2, ensure_ascii=False, default=str)
        return [Printed(clean(text), "value")]
    if others := [kind for kind in data if kind != "text/plain" and data[kind]]:
        signs = " ".join([*others, html[:5000]]).lower()
        library = next((name for sign, name in _LIBRARIES.items() if sign in signs), "")
        return [Omitted("interactive", library or "JavaScript")]
    return [Printed(plain, "value", spans)] if plain else []


def _image(kind: str, data: bytes | str, options: Mapping[str, Any]) -> Image:
    if isinstance(data, str):
        data = data.encode() if _IMAGES[kind] == "svg" else base64.b64decode(data)
    width = re.fullmatch(r"(\d{1,5})(?:\.\d*)?(?:px)?", str(options.get("width")))
    return Image(data, _IMAGES[kind], int(width[1]) if width else 0, clean(options.get("alt", "")))
