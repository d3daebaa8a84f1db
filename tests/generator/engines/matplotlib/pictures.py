"""Compare drawings as a reader sees them."""

import base64
import io
import subprocess

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from polycop.document.art import PrintRequest
from polycop.engines.weasyprint.task import print_pdf

#: Pixels in a point, in the pictures that `fault` compares.
SCALE = 2


def in_browser(page, svg, size):
    page.set_content(f"<style>svg {{ width: {size[0]}px; height: {size[1]}px }}</style>{svg}")
    return from_png(page.locator("svg").screenshot())


def from_png(png):
    return Image.open(io.BytesIO(png))


def unlike(first, second):
    """The share of pixels that differ by more than anti-aliasing explains."""
    assert abs(first.width - second.width) <= 2 and abs(first.height - second.height) <= 2
    box = (0, 0, min(first.width, second.width), min(first.height, second.height))
    a, b = (
        np.asarray(picture.convert("RGB").crop(box).filter(ImageFilter.GaussianBlur(2)), int)
        for picture in (first, second)
    )
    return (abs(a - b).max(axis=2) > 40).mean()


def view_box(svg):
    """Left, top, width and height in pixels, from the figure's bottom left, with y downwards."""
    numbers = svg.partition('viewBox="')[2].partition('"')[0].split()
    return [int(number) * SCALE / 20 for number in numbers]


def shown(browser, svgs, size):
    """Each SVG as a page shows it, cut to `size` pixels. All are in one screenshot."""
    width, height = size
    cells = []
    for svg in svgs:
        left, top, across, down = view_box(svg)
        source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
        style = f"margin: {height + top}px 0 0 {left}px; width: {across}px; height: {down}px"
        cells.append(f'<div><img src="{source}" style="{style}"></div>')
    css = "body { margin: 0 } img { position: absolute }"
    css += f"div {{ width: {width}px; height: {height}px; contain: strict }}"
    with browser.new_page(viewport={"width": width, "height": height * len(svgs)}) as page:
        page.set_content(f"<style>{css}</style>{''.join(cells)}")
        strip = np.asarray(from_png(page.screenshot()).convert("RGB"))
    return np.split(strip, len(svgs))


def printed(pdftoppm, pictures, size):
    """Each picture as a handout shows it, cut to `size` pixels."""
    width, height = (side / SCALE for side in size)
    css = f"@page {{ size: {width}pt {height}pt; margin: 0 }} * {{ margin: 0 }}"
    css += "div { height: 1pt; break-after: page } img { position: absolute }"
    html = '<html lang="en"><title>Gallery</title>'
    for number, picture in enumerate(pictures):
        left, top, *_ = (side / SCALE for side in view_box(picture.svg))
        style = f"left: {left}pt; top: {height + top}pt"
        html += f'<div><img src="art/{number}" alt="A figure" style="{style}"></div>'
    art = {f"art/{number}": picture.pdf for number, picture in enumerate(pictures)}
    pdf = print_pdf(PrintRequest(html, css, art))
    # Poppler widens thin lines to whole pixels, which matters less when they are small.
    command = [pdftoppm, "-r", str(144 * SCALE), "-"]
    run = subprocess.run(command, input=pdf, capture_output=True, check=True)
    assert not run.stderr
    step = len(run.stdout) // len(pictures)
    pages = (from_png(run.stdout[at : at + step]) for at in range(0, len(run.stdout), step))
    return [np.asarray(page.reduce(2))[: size[1], : size[0]] for page in pages]


def fault(first, second):
    """Where two pictures differ, as the (x, y) of a pixel, or None.

    Each pixel's colour must lie among those within about a point of it in the other picture.
    So a mark may be that far out of place, but none may be missing, added or of another colour.
    """
    a, b = (
        np.asarray(Image.fromarray(picture).filter(ImageFilter.GaussianBlur(1.2)), np.int16)
        for picture in (first, second)
    )
    excess = np.zeros(a.shape[:2], np.int16)
    for one, other in ((a, b), (b, a)):
        low, high = _nearby(other, np.minimum), _nearby(other, np.maximum)
        # Renderers differ most in how they smooth the edges of strong marks.
        beyond = np.maximum(low - one, one - high) - (high - low) // 4
        excess = np.maximum(excess, beyond.max(axis=2))
    # A faint difference counts if it is broad. If it is thin, it is a seam between two fills.
    wrong = (excess > 24) | ndimage.binary_erosion(excess > 6, np.ones((5, 5)))
    patches, count = ndimage.label(wrong)
    sizes = np.bincount(patches.ravel())[1:]
    if count and sizes.max() >= 8:
        y, x = np.argwhere(patches == sizes.argmax() + 1)[0]
        return int(x), int(y)
    return None


def _nearby(pixels, best):
    """The least or the greatest value within two pixels."""
    padded = np.pad(pixels, ((2, 2), (2, 2), (0, 0)), "edge")
    height, width, _ = pixels.shape
    rows = best.reduce([padded[at : at + height] for at in range(5)])
    return best.reduce([rows[:, at : at + width] for at in range(5)])
