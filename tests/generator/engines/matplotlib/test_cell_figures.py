"""The figures of cells: as their code laid them out, in each language, and left unchanged."""

import io
import re

import numpy as np
import PIL.Image
import pytest
import resvg_py
from msgspec import msgpack
from pypdf import PdfReader

from polycop.document.art import Drawing
from polycop.results.cells import Figure, Image
from tests.generator.running import run, shown, start

START = "import matplotlib.pyplot as plt, numpy as np, pandas as pd\n"


def drawing(figure):
    return msgpack.decode(figure.drawing, type=Drawing)


def grey(png, size=None):
    image = PIL.Image.open(io.BytesIO(png)).convert("L")
    return np.asarray(image.resize(size, PIL.Image.Resampling.BOX) if size else image, float)


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot([1, 3, 2], lw=9, label='far outside')\nplt.legend(loc=(1.1, 0.5))",
        "plt.axes((0, 0, 1, 1)).bar([1, 2], [2, 1])\nplt.axes((0.7, 0.7, 0.2, 0.2)).pie([1, 2])",
        "plt.colorbar(plt.imshow(np.eye(4)))",
        "x, y = np.mgrid[:9, :9]\nplt.axes(projection='3d').plot_surface(x, y, x * y)",
        "plt.subplot(projection='polar').bar([0, 2], [1, 2])",
        "import seaborn as sns\nsns.displot(x=[1, 2, 2], hue=[*'abb'])",
    ],
)
def test_a_figure_looks_as_matplotlib_saves_it(project, code):
    save = "\nplt.savefig('a.png', dpi=144, bbox_inches='tight', pad_inches=0.04)"
    ((figure,),) = shown(project, START + code + save)
    svg = re.sub(r'(\d)pt"', r'\1"', drawing(figure).picture.svg, count=2)
    ours = bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=2, background="white"))
    theirs = (project.root / "content/01-one/a.png").read_bytes()
    assert grey(ours).shape == pytest.approx(grey(theirs).shape, rel=0.03)
    assert np.abs(grey(ours, (40, 30)) - grey(theirs, (40, 30))).mean() < 6


def test_one_run_draws_for_each_language_and_changes_only_the_scales(project):
    project.settings(languages=("en", "fr"))
    project.lesson("Texte.", "fr")
    codes = (
        START + "plt.plot([0.1, 0.5]);",
        "plt.plot([1, 9])\nplt.xticks([0, 1], ['3.5', 'b'])\nplt.title('p = 0.5');",
    )
    project.lesson("Text.")
    session, both = project.session(), {"languages": ("en", "fr")}
    waits = [start(project, *codes, language=one, session=session, **both) for one in ("en", "fr")]
    english, french = ([result.outputs for result in wait().results] for wait in waits)
    assert session.jobs.ran == 1
    assert english[0] != french[0] and english[1] == french[1]
    assert shown(project, *codes, language="fr") == [list(outputs) for outputs in french]


def test_a_language_that_comes_later_gets_its_own_drawing(project):
    project.settings(languages=("en", "fr"))
    code = START + "plt.plot([0.1, 0.5]);"
    assert shown(project, code) != shown(project, code, language="fr")


def test_showing_a_figure_leaves_it_as_it_was(project):
    project.settings(languages=("fr",))
    project.lesson("Texte.", "fr")
    state = "print(fig.get_size_inches(), fig.dpi, a.get_position(True), a.get_xticklabels())"
    make = "fig, (a, b) = plt.subplots(1, 2, figsize=(12, 4))\na.plot([0, 1])\nb.axis('equal')\n"
    codes = (START + make + state, "fig", state)
    (before, first), (second,), (after,) = shown(project, *codes, language="fr")
    assert before == after and first == second


def test_a_figure_is_drawn_again_for_phones_and_a_wide_one_for_the_page(project):
    ((usual,), (wide,)) = shown(
        project, START + "plt.plot([1, 2]);", "plt.figure(figsize=(16, 4))\nplt.plot([1, 2]);"
    )
    assert drawing(usual).narrow.width < 320 < drawing(usual).picture.pdf.width
    art = drawing(wide).picture.pdf
    assert art.width < 9 * 72 and art.width / art.height == pytest.approx(3.6, abs=0.4)


def test_a_description_is_made_of_titles_axes_and_legends(project):
    code = "pd.DataFrame({'area': [1], 'town': [2]}).plot(x='area', title='Prices', ylabel='$p$');"
    ((figure,),) = shown(project, START + code)
    assert figure.description == "Prices. x: area; y: p. town"


def test_what_jupyter_accepts_is_drawn(project):
    ran = run(
        project,
        START + "import matplotlib\nmatplotlib.use('TkAgg')\n"
        "plt.rcParams.update({'font.family': 'No Such Font', 'text.usetex': True})\n"
        "plt.title('$x$ ' + 'very long ' * 30)\nplt.tight_layout()",
        "plt.title('中');",
    )
    assert isinstance(ran.results[0].outputs[-1], Figure) and not ran.results[0].problems
    assert isinstance(ran.results[1].outputs[-1], Image)
    assert "shown as pixels" in ran.results[1].problems[0].message and not ran.failed


def test_figures_are_still_shown_after_a_reset_of_the_style(project):
    codes = (
        START + "plt.rcParams.update(plt.rcParamsDefault)\nplt.plot([1]);",
        "plt.ioff()\n%matplotlib inline\nplt.plot([1]);",
        "with plt.ioff(): plt.plot([1])",
    )
    assert [len(outputs) for outputs in shown(project, *codes)] == [1, 1, 0]


def test_every_text_follows_the_font_size_and_the_colours_of_a_style(project):
    code = """
        plt.style.use("dark_background")
        plt.rcParams["font.size"] = 17
        ax = plt.axes(xlabel="x", title="Title")
        legend = ax.legend(ax.plot([1, 2]), ["line"])
        ticks = [ax.get_xticklabels()[0], ax.get_yticklabels()[0]]
        texts = [ax.title, ax.xaxis.label, *ticks, *legend.texts]
        print({(text.get_size(), to_hex(text.get_color())) for text in texts})
        print(to_hex(legend.get_frame().get_facecolor()))
        """
    _, (printed, _) = shown(project, START + "from matplotlib.colors import to_hex", code)
    assert printed.split("\n")[:2] == ["{(17.0, '#ffffff')}", "#000000"]


def test_on_paper_a_short_cell_is_on_the_page_of_its_figure(project):
    cells = (
        f"{'Words. ' * 70 * rank}\n\n```{{python}}\nplt.plot([1, {rank}]);\n```"
        for rank in range(8)
    )
    project.lesson("\n\n".join([f"```{{python}}\n{START}```", *cells]))
    project.build("pdf")
    for page in PdfReader(project.root / "build/site/en/one.pdf").pages:
        figures = page.get_contents().get_data().count(b"/Figure")
        assert page.extract_text().count("plt.plot") == figures


def test_a_recipe_shows_its_figure(project):
    project.write("figures/demo/recipes/r.py", START + "plt.plot([1, 2])\nplt.title('Rise')")
    project.lesson('{{ recipe("demo.r") }}')
    project.build()
    assert 'alt="Rise' in project.page() and "<samp>" not in project.page()
