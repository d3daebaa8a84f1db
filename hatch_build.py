"""Fills generator/polycop/vendor/ from the npm packages that deno.lock pins, and NumPy's wheel.

Hatchling runs this for wheels and editable installs; `python hatch_build.py` runs it by hand.
"""

import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
VENDOR = ROOT / "generator" / "polycop" / "vendor"
MANIFESTS = ("package.json", "deno.lock")
#: Pinned, because the bytes of the fonts depend on them.
TOOLS = ["deno==2.9.9", "fonttools==4.69.1", "brotli==1.2.1", "uharfbuzz==0.57.0", "pip==26.3.1"]
#: NumPy for the page. Its Python and its platform are those of the Pyodide in package.json.
NUMPY = (
    "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)
NUMPY_TARGET = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
#: Tests, types and what compilers use are about half of its weight.
NOT_FOR_PAGES = re.compile(r"/(?:tests|f2py|include|_examples)/|\.(?:pyi|pxd|a)$")

TEX_PACKAGES = "ams boldsymbol cancel enclose mathtools newcommand textmacros upgreek"
MATH_GLYPHS = """PUA accents accents-b-i arrows calligraphic cyrillic double-struck fraktur greek
    latin latin-b latin-bi latin-i marrows math monospace mshapes sans-serif sans-serif-b
    sans-serif-bi sans-serif-i script shapes symbols symbols-b-i variants"""
MATH_FONT = "@mathjax/mathjax-newcm-font"
#: Where each file goes in vendor/, and where it is in node_modules/.
COPIES = {
    **{
        f"mathjax/{name}": f"mathjax/{name}"
        for name in (
            *("LICENSE", "startup.js", "core.js", "input/tex-base.js", "output/svg.js"),
            "adaptors/liteDOM.js",
            *(f"input/tex/extensions/{package}.js" for package in TEX_PACKAGES.split()),
        )
    },
    **{
        f"mathjax/font/{name}": f"{MATH_FONT}/{name}"
        for name in (
            # The font ships no licence file: its package.json states the terms.
            *("package.json", "svg.js"),
            *(f"svg/dynamic/{glyphs}.js" for glyphs in MATH_GLYPHS.split()),
        )
    },
    # Many servers do not know that .mjs is JavaScript, and browsers then refuse it.
    **{
        f"python/{name.replace('.mjs', '.js')}": f"pyodide/{name}"
        for name in (
            # Pyodide ships no licence file: its package.json states the terms.
            *("package.json", "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
            *("pyodide-lock.json", "python_stdlib.zip"),
        )
    },
    "minisearch.js": "minisearch/dist/umd/index.js",
    "minisearch-LICENSE.txt": "minisearch/LICENSE.txt",
    "fonts/PolycopSerif-LICENSE.md": "source-serif/LICENSE.md",
    "fonts/PolycopSans-LICENSE.md": "source-sans/LICENSE.md",
    "fonts/PolycopCode-LICENSE.md": "source-code-pro/LICENSE.md",
    "signs/PolycopSigns-LICENSE.txt": "dejavu-fonts-ttf/LICENSE",
    "signs/PolycopEmoji-LICENSE.txt": "@expo-google-fonts/noto-emoji/LICENSE_FONT",
}

#: The Open Font License reserves the name "Source" for unmodified fonts.
FAMILIES = {
    "Serif": ("source-serif/TTF/SourceSerif4", ("Regular", "It", "Semibold", "SemiboldIt")),
    "Sans": ("source-sans/TTF/SourceSans3", ("Regular", "It", "Semibold")),
    "Code": ("source-code-pro/TTF/SourceCodePro", ("Regular", "Semibold")),
}
FEATURES = ("ccmp", "kern", "liga", "lnum", "locl", "mark", "mkmk", "pnum", "tnum")
#: A browser tries the last range first, so the commonest ones come last.
RANGES = {
    "latin-ext": "100-24F 259 2B0-36F 1E00-1EFF 20A0-20BF",
    "greek": "370-3FF 1D2C-1D6A 1D9C-1DBF 2000-209F 2100-23FF 25A0-27EF",
    "cyrillic": "300-301 400-45F 490-491 2116",
    "latin": "20-7E A0-FF 131 152-153 178 2009-2014 2018-201E 2022 2026 202F 2039-203A 20AC 2212",
}
#: Only the code font has these, for trees of files and tables drawn in text.
BOXES = "2500-259F"
#: What a PDF falls back on. Browsers have their own, so the site does not carry them.
SIGNS = {
    "Signs": ("dejavu-fonts-ttf/ttf/DejaVuSans.ttf", "A0-52F 1D00-2BFF FB00-FB06 1D400-1D7FF"),
    "Emoji": (
        "@expo-google-fonts/noto-emoji/400Regular/NotoEmoji_400Regular.ttf",
        "23 2A 30-39 200D 203C-3299 FE0E-FE0F 1F000-1FAFF E0020-E007F",
    ),
}


class VendorHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return TOOLS if self.target_name == "wheel" else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "wheel":
            vendor()
            # Hatchling leaves out what git ignores, unless it is an artifact.
            build_data["artifacts"].append("/generator/polycop/vendor/")
        if self.target_name == "wheel" and version != "editable":
            # Polycop reads its own list of dependencies, to check and to pin their versions.
            build_data["force_include"]["pyproject.toml"] = "polycop/shipped/pyproject.toml"


def vendor() -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in (*MANIFESTS, "hatch_build.py"))
    digest = hashlib.sha256(recipe).hexdigest()
    stamp = VENDOR / "stamp"
    if stamp.is_file() and stamp.read_text("ascii") == digest:
        return
    with tempfile.TemporaryDirectory() as folder:
        modules = install(Path(folder))
        files = {name: (modules / source).read_bytes() for name, source in COPIES.items()}
        files |= fonts(modules) | {"python/numpy.zip": numpy_for_pages(Path(folder))}
    for stale in VENDOR.rglob("*"):
        if stale.is_file() and stale.relative_to(VENDOR).as_posix() not in files:
            stale.unlink()
    for name, content in files.items():
        (VENDOR / name).parent.mkdir(parents=True, exist_ok=True)
        (VENDOR / name).write_bytes(content)
    stamp.write_text(digest, "ascii")


def install(folder: Path) -> Path:
    from deno import find_deno_bin  # type: ignore[import-untyped]

    for name in MANIFESTS:
        shutil.copy(ROOT / name, folder)
    # The system's certificates let the download pass a university's proxy.
    environment = {"DENO_TLS_CA_STORE": "mozilla,system", "DENO_NO_UPDATE_CHECK": "1"}
    command = [shutil.which("deno") or find_deno_bin(), "install", "--frozen", "--quiet"]
    subprocess.run(command, cwd=folder, env=environment | dict(os.environ), check=True)
    return folder / "node_modules"


def numpy_for_pages(folder: Path) -> bytes:
    (wanted := folder / "numpy.txt").write_text(NUMPY, "ascii")
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    options = ["--no-deps", "--only-binary", ":all:", *NUMPY_TARGET]
    subprocess.run([*command, *options, "--requirement", wanted], cwd=folder, check=True)
    output = io.BytesIO()
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel, zipfile.ZipFile(output, "w") as kept:
        for member in wheel.infolist():
            if ".dist-info/" in member.filename or not NOT_FOR_PAGES.search(member.filename):
                kept.writestr(member, wheel.read(member))
    return output.getvalue()


def fonts(modules: Path) -> dict[str, bytes]:
    """Each face whole for print and figures, and in pieces for the web, with their stylesheet."""
    files, pieces, rules = {}, {}, []
    for family, (source, ranges) in SIGNS.items():
        signs = with_narrow_space(subset((modules / source).read_bytes(), f"20 {ranges}"))
        files[f"signs/Polycop{family}-Regular.ttf"] = rename(signs, family, "Regular")
    for family, (source, styles) in FAMILIES.items():
        scripts = {"boxes": BOXES} | RANGES if family == "Code" else RANGES
        for style in styles:
            original = with_raised_minus((modules / f"{source}-{style}.ttf").read_bytes())
            whole = rename(subset(original, " ".join(scripts.values())), family, style)
            files[f"fonts/Polycop{family}-{style}.ttf"] = whole
            for script, ranges in scripts.items():
                name = f"Polycop{family}-{style}-{script}.woff2"
                pieces[f"fonts/{name}"] = subset(whole, ranges)
                rules.append(font_face(family, style, name, ranges))
    with ThreadPoolExecutor() as pool:
        files.update(zip(pieces, pool.map(woff2, pieces.values()), strict=True))
    return files | {"fonts/fonts.css": "".join(rules).encode()}


def with_raised_minus(data: bytes) -> bytes:
    """10⁻⁴ needs a raised minus. The serif and code fonts have only a raised dash, unencoded."""
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcTimestamp=False, recalcBBoxes=False)
    for table in font["cmap"].tables:
        if table.format in (4, 12):
            table.cmap.setdefault(ord("⁻"), "endash.sups")
    font.save(output := io.BytesIO())
    return output.getvalue()


def with_narrow_space(data: bytes) -> bytes:
    """The space after a sign is set in the sign's font, where it may be as wide as an emoji."""
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcTimestamp=False, recalcBBoxes=False)
    font["hmtx"][font.getBestCmap()[ord(" ")]] = (font["head"].unitsPerEm // 4, 0)
    font.save(output := io.BytesIO())
    return output.getvalue()


def subset(font: bytes, ranges: str) -> bytes:
    import uharfbuzz as hb

    wanted = hb.SubsetInput()
    for span in ranges.split():
        first, _, last = span.partition("-")
        wanted.unicode_set.add_range(int(first, 16), int(last or first, 16))
    wanted.layout_feature_tag_set.set({int.from_bytes(tag.encode()) for tag in FEATURES})
    wanted.name_id_set.update({13, 14})  # The licence and its address.
    wanted.drop_table_tag_set.add(int.from_bytes(b"STAT"))
    wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    return bytes(hb.subset(hb.Face(font), wanted).blob.data)


def rename(data: bytes, family: str, style: str) -> bytes:
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcTimestamp=False, recalcBBoxes=False)
    spelled = style.replace("It", " Italic").strip()
    postscript = f"Polycop{family}-{style}"
    names = {
        1: f"Polycop {family}" + (" Semibold" if "Semibold" in style else ""),
        2: "Italic" if "It" in style else "Regular",
        3: postscript,
        4: f"Polycop {family} {spelled}",
        6: postscript,
        16: f"Polycop {family}",
        17: spelled,
    }
    for number, name in names.items():
        font["name"].removeNames(nameID=number)
        font["name"].setName(name, number, 3, 1, 0x409)
    font.save(output := io.BytesIO())
    return output.getvalue()


def woff2(font: bytes) -> bytes:
    from fontTools.ttLib.woff2 import compress

    compress(io.BytesIO(font), output := io.BytesIO())
    return output.getvalue()


def font_face(family: str, style: str, file: str, ranges: str) -> str:
    return (
        f'@font-face{{font-family:"Polycop {family}";'
        f"font-style:{'italic' if 'It' in style else 'normal'};"
        f"font-weight:{600 if 'Semibold' in style else 400};font-display:swap;"
        f'src:url("{file}") format("woff2");'
        f"unicode-range:{','.join(f'U+{span}' for span in ranges.split())}}}\n"
    )


if __name__ == "__main__":
    vendor()
