"""Photographs and other pictures made of pixels."""

import io
import warnings

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from polycop.diagnostics import mistake
from polycop.document.pictures import Checked

#: Above the largest cameras' usual output. A browser needs four bytes for each.
MAX_PIXELS = 70_000_000
#: The formats that browsers show, with their suffixes. A phone's JPEG with a depth map is an MPO.
_WEB_FORMATS = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg", "GIF": ".gif", "WEBP": ".webp"}
_WEB_FORMATS |= {"AVIF": ".avif"}
_READ_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
_PLAIN_MODES = ("1", "L", "LA", "P", "RGB", "RGBA")


def check_raster(data: bytes) -> Checked:
    too_large = mistake(
        f"has more than {MAX_PIXELS // 1_000_000} million pixels",
        hint="scale it down: 2000 pixels fill the width of a page",
    )
    try:
        # Pillow warns of odd metadata, which no reader sees, and of sizes that are refused here.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_READ_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            # The last frame of an animation, which is the first one lost when a copy stops short.
            if (
                image.format in ("GIF", "PNG", "WEBP")
                and (frames := getattr(image, "n_frames", 1)) > 1
            ):
                image.seek(frames - 1)
                image.load()
                image.seek(0)
            image.load()
            return _publishable(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise mistake("is not a picture", hint="export it as PNG, JPEG or SVG") from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, ImageCms.PyCMSError) as error:
        raise mistake(f"is damaged: {error}", hint="save or copy it again") from None


def _publishable(image: Image.Image) -> Checked:
    suffix = _WEB_FORMATS.get(image.format or "")
    if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
        raise mistake("has several pages", hint="export the one to show as PNG")
    is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if suffix and is_upright and image.mode in _PLAIN_MODES:
        return Checked(suffix)
    image = _in_plain_mode(ImageOps.exif_transpose(image))
    output, profile = io.BytesIO(), image.info.get("icc_profile")
    if suffix == ".jpg":
        image.save(output, "JPEG", quality=92, icc_profile=profile)
        return Checked(".jpg", output.getvalue())
    image.save(output, "PNG", icc_profile=profile)
    return Checked(".png", output.getvalue())


def _in_plain_mode(image: Image.Image) -> Image.Image:
    if image.mode in _PLAIN_MODES:
        return image
    if image.mode.startswith("I;16"):
        # Converting would clip, and leave all but the darkest greys white.
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.mode in ("I", "F"):
        raise mistake("holds measurements, not colours", hint="export it as an 8-bit PNG")
    if profile := image.info.pop("icc_profile", None):
        screen = ImageCms.createProfile("sRGB")
        converted = ImageCms.profileToProfile(image, io.BytesIO(profile), screen, outputMode="RGB")
        assert converted
        return converted
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
