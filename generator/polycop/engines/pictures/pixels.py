"""The worker's task: a drawing as a PNG, for notebooks. Colab shows no embedded SVG."""

import io

from polycop.diagnostics import mistake
from polycop.resources import VENDOR

#: Pixels for each of CSS, so that lines stay sharp on a dense screen.
ZOOM = 2
MAX_PIXELS = 2400


def png_of(svg: bytes) -> bytes:
    """On white, since the notebook's theme may be dark."""
    import resvg_py
    from PIL import Image

    try:
        data = resvg_py.svg_to_bytes(
            svg.decode(errors="replace"),
            background="#fff",
            dpi=96,
            skip_system_fonts=True,
            font_files=[str(file) for file in sorted(VENDOR.glob("*/*.ttf"))],
            font_family="Polycop Serif",
            serif_family="Polycop Serif",
            sans_serif_family="Polycop Sans",
            monospace_family="Polycop Code",
            zoom=ZOOM,
        )
        picture = Image.open(io.BytesIO(data))
    except (ValueError, Image.DecompressionBombError) as error:
        raise mistake(f"this picture cannot be drawn: {error}", hint="export it as PNG") from None
    picture.thumbnail((MAX_PIXELS, MAX_PIXELS))
    made = io.BytesIO()
    picture.convert("RGB").save(made, "PNG")
    return made.getvalue()
