"""TikZ drawings as pictures. A stand-in for TeX lets most of these run where there is none."""

import io
import re
import shutil

import pytest
from pypdf import PdfReader, PdfWriter

from polycop.importing.latex import pdflatex
from tests.generator.importing.test_latex import document


def tikz(code):
    return rf"\begin{{tikzpicture}}{code}\end{{tikzpicture}}"


@pytest.fixture
def latex(through_pandoc):
    return lambda body, preamble="": through_pandoc({"notes.tex": document(body, preamble)})


@pytest.fixture
def runs(through_pandoc, monkeypatch):
    """What TeX was given. It fails on \\broken, and its page n is n inches wide."""
    sources = []

    def run(_, source, files):
        sources.append(source)
        preamble, *drawings = source.split(r"\typeout{polycop-drawing}")
        log, writer, data = "! No package.\n" * (r"\broken" in preamble), PdfWriter(), io.BytesIO()
        for number, drawing in enumerate(drawings, 1):
            fault = "! Undefined control sequence.\n" * (r"\broken" in drawing)
            log += f"\npolycop-drawing\n{fault}polycop-page {number}\n"
            writer.add_blank_page(72 * number, 72)
        writer.write(data)
        return log, data.getvalue()

    monkeypatch.setattr(pdflatex, "program", lambda: "pdflatex")
    monkeypatch.setattr(pdflatex, "_run", run)
    return sources


def test_a_drawing_that_fails_keeps_its_source_and_spoils_no_other(latex, runs):
    figure = r"\begin{figure}" + tikz(r"\draw;") + r"\caption{A line.}\end{figure}"
    result = latex(tikz(r"\broken") + figure + r"\tikz\fill circle(1);")
    assert len(runs) == 2 and r"\broken" not in runs[1] and r"\broken" in result.text
    assert "![](drawing-1.pdf){width=2.5cm}\n\nA line." in result.text
    assert "(drawing-2.pdf){width=5.1cm}" in result.text
    assert "Undefined control sequence" in result.notes[0]


def test_a_fault_in_the_preamble_is_reported(latex, runs):
    result = latex(tikz(r"\draw;"), r"\broken % \begin{document}")
    assert len(runs) == 1 and result.notes[0].endswith("failed: No package")


def test_without_tex_the_source_is_shown(latex):
    result = latex(tikz(r"\draw;"))
    assert "pdflatex is installed" in result.notes[0] and r"\draw;" in result.words()


def test_settings_and_macros_hold_where_they_held(latex, runs):
    latex(
        r"\def\side{1}{\tikzstyle{a}=[red]\definecolor{b}{gray}{.5}\def\side{2}"
        + tikz(r"\draw(\side,0);")
        + "}"
        + tikz(r"\draw(\side,0);")
    )
    _, first, second = runs[0].split("polycop-drawing")
    assert all(one in first for one in (r"\tikzstyle{a}=[red]", "{gray}{.5}", r"{\side}{2}"))
    assert r"{\side}{1}" in second and "red" not in second and "gray" not in second


def test_a_drawing_whose_macro_shows_a_solution_is_private(latex, runs):
    result = latex(
        "Draw it.\n\n" + tikz(r"\wanted"),
        r"\newif\ifcorrige\corrigetrue\def\inner{\ifcorrige\draw;\fi}\def\wanted{\inner}",
    )
    assert re.search(r"::: solution\n!\[.*\n:::", result.text)


def test_one_node_is_a_frame_around_text(latex, runs):
    result = latex(
        r"\boxit{Then $x>0$.}\par" + tikz(r"[thick]\node[draw] (a) at (0,0) {It ends.};"),
        r"\newcommand{\boxit}[1]{\tikz{\node[fill={red!5}]{#1};}}",
    )
    assert result.text.endswith("Then $x>0$.\n\nIt ends.\n") and not runs


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_tex_draws_at_the_true_size_and_leaves_the_originals_alone(latex, monkeypatch, tmp_path):
    monkeypatch.setattr(pdflatex, "program", lambda: shutil.which("pdflatex"))
    result = latex(
        tikz(r"\nothing")
        + tikz(r"\node{\ref{a}};\draw;")
        + r"\tikzstyle{every picture}=[scale=2]\def\side{3}"
        + tikz(r"\path (0,0) rectangle node{\word} (\side,1);"),
        r"\usepackage{tikz}\newcommand{\word}{Area}",
    )
    (picture,) = result.project.root.glob("content/*/*.pdf")
    (page,) = PdfReader(picture).pages
    centimetres = [(side - 4) * 2.54 / 72 for side in (page.mediabox.width, page.mediabox.height)]
    assert centimetres == pytest.approx([6, 2], abs=0.02) and page.extract_text().strip() == "Area"
    assert "Undefined control" in result.notes[0] and "Reference" in result.notes[1]
    assert [one.name for one in (tmp_path / "originals").iterdir()] == ["notes.tex"]
