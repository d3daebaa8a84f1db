"""A page's pictures, in Markdown or in HTML: copied, described, and with our settings."""

import html
import re
from base64 import b64decode
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from polycop.document.destinations import EXTERNAL
from polycop.document.videos import player_address
from polycop.importing.markdown.page import Page, privacy_of, quoted
from polycop.importing.markdown.quarto import attributes_of
from polycop.importing.markdown.structure import Found, in_prose

#: The brackets and the address of a link or an image.
WORDS = r"\[(?P<words>(?:\\.|[^][\\]|\[(?:[^][]|\[[^][]*+\])*+\])*+)\]"
ADDRESS = (
    r"\(\s*(?:<(?P<bracketed>[^<>\n]*)>|(?P<address>(?:[^()\n]|\([^()\n]*\))*?))"
    r"""(?P<title>\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)"""
)
_IMAGE = re.compile(rf"!{WORDS}{ADDRESS}(?:\{{(?P<braces>(?:\"[^\"]*\"|[^{{}}])*)\}})?")
_CALL = re.compile(rf"!{WORDS}\[(?P<name>[^][\n]+)\]")
_TAG = re.compile(r"""(?i)<(img|video|audio|source|iframe|embed)\b((?:"[^"]*"|'[^']*'|[^<>])*)>""")
_LENGTH = re.compile(r"\d+(?:\.\d+)?(?:%|px|cm|mm|in|pt|em)?")
_PASTED = re.compile(r"data:image/(\w+)[+\w]*;base64,([\w+/=\s]+)")
_SUFFIXES = ("", ".svg", ".png", ".jpg", ".pdf")


def take_picture_definitions(page: Page, text: str) -> str:
    """The text without the `[name]: file` lines that its pictures call."""
    called = {found["name"] for found in _CALL.finditer(text)}

    def taken(found: Found) -> str:
        if found[1] not in called:
            return found[0]
        page.pictures[found[1]] = f"({found[2].strip()}){found[3]}"
        return ""

    return in_prose(r"(?m)^\[([^][\n]+)\]: *([^{}\n]+)(\{.*\})?[ \t]*$", taken, text)


def with_images(page: Page, text: str) -> str:
    def written_out(found: Found) -> str:
        address = page.pictures.get(found["name"])
        return f"![{found['words']}]{address}" if address else found[0]

    text = in_prose(_CALL, written_out, text) if page.pictures else text
    text = in_prose(_TAG, partial(_tag, page), text) if "<" in text else text
    return in_prose(_IMAGE, partial(_image, page), text) if "![" in text else text


def _copied(page: Page, address: str) -> str:
    """Its name in the lesson. Empty if it is not there."""
    if address in page.pasted:
        return page.lesson.attach(page.pasted[address], "picture" + PurePosixPath(address).suffix)
    if pasted := _PASTED.fullmatch(address):
        with suppress(ValueError):
            return page.lesson.attach(b64decode(pasted[2]), f"picture.{pasted[1]}")
    path = re.sub(r"\.\*$|[?#].*", "", unquote(address)).replace("\\", "/")
    files = (page.project.find(path + suffix) for suffix in _SUFFIXES)
    file: Path | None = next((one for one in files if one and one.is_file()), None)
    return page.lesson.attach(file) if file else ""


def _description(page: Page, address: str) -> tuple[str, str]:
    """Words from the file's name, and the mark of a note that asks for better."""
    stem = "" if address.startswith("data:") else PurePosixPath(unquote(address)).stem
    words = " ".join(re.findall(r"[^\W_]+", stem)) or "picture"
    return words, page.note("this picture is described by its file's name: say what it shows")


def _missing(page: Page, address: str, words: str, is_in_link: bool = False) -> str:
    if EXTERNAL.match(address) and not address.startswith("data:"):
        mark = page.note("this picture is on another site, and is now a link: download it")
        words = words or PurePosixPath(address.partition("?")[0]).name.replace("_", " ")
        return (words if is_in_link else f"[{words}](<{address}>)") + mark
    return (
        f"`{address[:200]}`{page.note(f'the picture {address[:200]} is missing')} {words}".strip()
    )


def _image(page: Page, found: Found) -> str:
    address, words = found["bracketed"] or found["address"], " ".join(found["words"].split())
    attributes = attributes_of(found["braces"])
    if privacy_of(*attributes.classes) or "content-visible" in attributes.classes:
        return page.set_aside(found[0], "this picture may be private: it is now a comment")
    values, mark = attributes.values, ""
    if not (name := address if player_address(address) else _copied(page, address)):
        anchor = f'<a id="{attributes.id}"></a>' if attributes.id else ""
        start = found.match.start()
        return anchor + _missing(page, address, words, found.text[start - 1 : start] == "[")
    kept = {
        key: values[key] for key in ("width", "height") if _LENGTH.fullmatch(values.get(key, ""))
    }
    if values.get("fig-align") in ("left", "center", "right"):
        kept["fig-align"] = values["fig-align"]
    alt = values.get("fig-alt") or values.get("alt", "")
    if not words and not alt:
        alt, mark = _description(page, address)
    if not words and not attributes.id:
        words = re.sub(r"[][]", r"\\\g<0>", alt)
    elif alt or (page.is_pandoc and found.is_paragraph and not attributes.id):
        # Pandoc shows the words of a lone image as its caption.
        kept["fig-alt"] = alt or re.sub(r"\]\([^()]*\)|[][$\\{}*`@]", "", words)
    parts = [f"#{attributes.id}"] * bool(attributes.id)
    parts += [f"{k}={v if _LENGTH.fullmatch(v) else quoted(v)}" for k, v in kept.items()]
    return f"![{words}]({name}{found['title']})" + f"{{{' '.join(parts)}}}" * bool(parts) + mark


def _tag(page: Page, found: Found) -> str:
    values = attributes_of(found[2]).values
    address, is_picture = html.unescape(values.get("src", "")).strip(), found[1].lower() == "img"
    if not address or (not is_picture and EXTERNAL.match(address)):
        return found[0]
    if not (name := _copied(page, address)):
        start = found.match.start()
        is_in_link = bool(
            re.search(r"(?:<a [^<>]*>\s*|\[)\Z", found.text[max(start - 500, 0) : start])
        )
        if is_picture:
            return _missing(page, address, values.get("alt", ""), is_in_link)
        return f"`{address}`{page.note(f'{address} is missing')} " + found[0].replace(
            values["src"], "about:blank"
        )
    tag = found[0].replace(values["src"], name, 1)
    if not is_picture or values.get("alt", "").strip():
        return tag
    words, mark = _description(page, address)
    return re.sub(r"""\salt=(["'])\s*\1""", "", tag).replace(" ", f' alt="{words}" ', 1) + mark
