"""Drawn figures and typeset formulas, each ready for both a web page and a PDF."""

from msgspec import Struct

from polycop.document.language import Typography

Scalar = int | float | str


class Raster(Struct, frozen=True):
    """Pixels for a PDF: zlib-compressed 8-bit RGB and alpha planes, top row first."""

    width: int
    height: int
    rgb: bytes
    alpha: bytes


class PdfArt(Struct, frozen=True):
    """PDF drawing operators, made once and pasted into every handout that shows them.

    `content` draws in the box (0, 0, width, height), with y upwards, and leaves the graphics
    state as it found it. Names in the three tables are unique to their contents, so the tables
    of many pictures merge. A formula takes the text's colour, where it sets none.
    """

    width: float
    height: float
    content: bytes
    #: Operators of the shapes that `content` paints with `/name Do`, such as glyphs.
    shapes: dict[str, bytes] = {}
    #: Fill and stroke opacity of the states that `content` sets with `/name gs`.
    opacities: dict[str, tuple[float, float]] = {}
    #: Images that `content` paints with `/name Do`.
    rasters: dict[str, Raster] = {}


class Picture(Struct, frozen=True):
    """A figure: a standalone SVG file, and the same drawing for print, sized in points."""

    svg: str
    pdf: PdfArt


class Narrow(Struct, frozen=True):
    """A figure laid out again for phones, sized in points."""

    svg: str
    width: float
    height: float
    #: With sliders, what stands for `Explorer.data`.
    data: str = ""


class Formula(Struct, frozen=True):
    """A typeset formula. Lengths are in em of the surrounding text."""

    width: float
    height: float
    #: How far the box hangs below the baseline.
    depth: float
    #: An `<svg>` element in `currentColor`, whose `<use href="#id">` refer to `glyphs`.
    svg: str
    #: SVG path data by id. A page defines each glyph once.
    glyphs: dict[str, str]
    #: A `<math>` element, for screen readers.
    mathml: str
    #: One line of plain Unicode, for titles, bookmarks, search and text alternatives.
    text: str
    pdf: PdfArt
    #: The baselines of its lines, as shares of its height from the top.
    baselines: tuple[float, ...] = ()
    #: A long display, broken into lines for phones. Only its drawing is filled in.
    narrow: "Formula | None" = None


class FormulaRequest(Struct, frozen=True):
    tex: str
    display: bool
    #: Chooses letterforms. Empty for a formula in ASCII, which languages can then share.
    language: str = ""
    #: The names of the author's macros, to suggest in place of an unknown command.
    macros: tuple[str, ...] = ()


class Slider(Struct, frozen=True):
    parameter: str
    values: tuple[Scalar, ...]
    #: Index in `values` of the position shown first.
    start: int


class Exploration(Struct, frozen=True):
    """The sliders of a figure."""

    experiment: str
    #: The encoded arguments of the `run` call, which sliders override.
    parameters: bytes
    sliders: tuple[Slider, ...]
    #: Result fields shown beside the sliders, each with a pattern for `numbers.like`.
    readouts: dict[str, str]
    #: The positions shown on paper, each with a value for every slider.
    printed: tuple[dict[str, Scalar], ...]
    #: Computed in the browser, not position by position.
    live: bool = False

    @property
    def start(self) -> dict[str, Scalar]:
        return {slider.parameter: slider.values[slider.start] for slider in self.sliders}


class PlotCall(Struct, frozen=True):
    """What `plot(...)` asked for. It knows no language."""

    name: str
    #: Encoded positional arguments: usually one result.
    results: tuple[bytes, ...]
    #: Encoded keyword arguments for the plot function.
    options: bytes
    exploration: Exploration | None = None


class DrawRequest(Struct, frozen=True):
    call: PlotCall
    language: str
    typography: Typography
    #: The topic's words in this language.
    labels: dict[str, str]
    #: Encoded results at every slider position, last slider fastest. Empty when live.
    positions: tuple[bytes, ...] = ()
    #: Encoded results at the printed positions.
    printed: tuple[bytes, ...] = ()
    #: Whether to try a drawing for phones too.
    narrow: bool = False


class Control(Struct, frozen=True):
    """A slider or a read-out as the page first shows it, in plain text."""

    label: str
    value: str


class Explorer(Struct, frozen=True):
    #: The printed positions side by side.
    panels: Picture
    #: JSON that the slider script loads on demand.
    data: str
    sliders: tuple[Control, ...]
    readouts: tuple[Control, ...]


class Drawing(Struct, frozen=True):
    picture: Picture
    explorer: Explorer | None = None
    narrow: Narrow | None = None
    #: In CSS pixels, the least width at which the picture that phones show can be read.
    legible_width: int = 0


class PrintRequest(Struct, frozen=True):
    """A whole document for WeasyPrint. Nothing outside this request may be read but fonts."""

    html: str
    css: str
    #: Pictures by the relative address that `<img src>` gives, such as "art/3f2a".
    art: dict[str, PdfArt] = {}
    #: Other files by relative address: the authors' own images.
    files: dict[str, bytes] = {}
    #: Characters that no font has, to be printed as their codes.
    spelled_out: str = ""
    #: Whether to print it in spite of the styles and the overflows that a first try reported.
    is_forced: bool = False
