"""The HTML attributes that size and place pictures, columns and merged cells."""

from polycop.document.layout import pixels_of, share_of
from polycop.document.nodes import Image, TableCell

_MARGINS = {"left": "0 auto", "center": "auto auto", "right": "auto 0"}


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def image_style(image: Image) -> str:
    """A style of its own, since Moodle has none of our stylesheets."""
    rules = []
    if image.width:
        rules.append(f"width:{image.width}")
    if image.height:
        rules.append(f"height:{image.height}")
    if rules:
        rules.append("max-width:100%;object-fit:contain")
    if image.alignment:
        left, right = _MARGINS[image.alignment].split()
        rules.append(f"display:block;margin-left:{left};margin-right:{right}")
    if image.width.endswith("%"):
        # A phone shows it no smaller than a page would.
        rules.append(f"--share:{share_of(image.width):.3g}")
    return f' style="{";".join(rules)}"' if rules else ""


def image_size(image: Image) -> str:
    """For notebooks, some of which drop styles. A width alone keeps the picture's proportions."""
    name, length = ("width", image.width) if image.width else ("height", image.height)
    if not length:
        return ""
    return f' {name}="{length if length.endswith("%") else round(pixels_of(length))}"'


def spans(cell: TableCell) -> str:
    counts = {"colspan": cell.colspan, "rowspan": cell.rowspan}
    return "".join(f' {name}="{count}"' for name, count in counts.items() if count > 1)
