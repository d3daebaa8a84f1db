"""The author's own pictures: photographs, scans and drawings."""

from msgspec import Struct

#: Browsers cannot show the last three, which are published as PNG.
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".gif", ".svg", ".webp", ".avif"),
    *(".bmp", ".tif", ".tiff"),
)


class Checked(Struct, frozen=True):
    """What the picture stage says of a file that it could read whole."""

    #: The one that fits the contents, whatever the file is called.
    suffix: str
    #: What to publish in its place. Empty if the file will do as it is.
    converted: bytes = b""
    #: The addresses of the other pictures that an SVG shows.
    linked: tuple[str, ...] = ()


class Logo(Struct, frozen=True):
    """The course's logo in one language, checked like any picture."""

    #: Where it goes in the site. All pages share the one file.
    path: str
    data: bytes
