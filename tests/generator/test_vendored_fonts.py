import re

import pytest
from fontTools.ttLib import TTFont

from polycop.resources import VENDOR

FONTS = VENDOR / "fonts"
FACES = [
    *(f"Serif-{style}" for style in ("Regular", "It", "Semibold", "SemiboldIt")),
    *(f"Sans-{style}" for style in ("Regular", "It", "Semibold")),
    *(f"Code-{style}" for style in ("Regular", "Semibold")),
]
NEEDED = "ѝЍ\u202f\u00a0\u2212œŒÉ«»„“–…×²⁻₁≤≈→№αβγδεθλμσΣабвгджщъюя"


@pytest.mark.parametrize("face", FACES)
def test_each_face_covers_the_three_languages(face):
    with TTFont(FONTS / f"Polycop{face}.ttf") as font:
        assert [sign for sign in NEEDED if ord(sign) not in font.getBestCmap()] == []
        assert font["name"].getBestFamilyName() == f"Polycop {face.partition('-')[0]}"
        assert not any("Source" in font["name"].getDebugName(number) for number in (1, 3, 4, 6))


@pytest.mark.parametrize("face", [face for face in FACES if "Code" not in face])
@pytest.mark.parametrize("ending", [".ttf", "-cyrillic.woff2"])
def test_bulgarian_letterforms_survive_subsetting(face, ending):
    with TTFont(FONTS / f"Polycop{face}{ending}") as font:
        scripts = {one.ScriptTag: one.Script for one in font["GSUB"].table.ScriptList.ScriptRecord}
        assert "BGR " in [language.LangSysTag for language in scripts["cyrl"].LangSysRecord]


def test_the_stylesheet_names_every_web_font():
    named = re.findall(r'url\("([^"]+)"\)', (FONTS / "fonts.css").read_text("utf-8"))
    assert sorted(named) == sorted(file.name for file in FONTS.glob("*.woff2")) != []


def test_a_bulgarian_page_loads_little():
    faces = ("Serif-Regular", "Serif-It", "Serif-Semibold", "Sans-Regular", "Sans-Semibold")
    names = [f"{face}-{script}" for face in faces for script in ("latin", "cyrillic")]
    files = [FONTS / f"Polycop{name}.woff2" for name in (*names, "Code-Regular-latin")]
    assert sum(file.stat().st_size for file in files) < 160_000
