"""A cell shows what Jupyter would, in Jupyter's order."""

import re

import nbclient
import nbformat
import pytest

from polycop.results.cells import Figure, Html, Image, Latex, Markdown, Omitted, Span, Table
from tests.generator.running import cell, run, shown

NOTEBOOK = [
    "x = 6\nprint('a', end='')\nprint('b')\nx * 7",
    "x;",
    "display(1, 'two')\nprint(3)\nNone",
    "_, {'b': [0] * 40, 'a': {2, 1}}",
    "from IPython.display import clear_output\nprint(1)\nclear_output()\nprint(2)",
    "for n in range(3):\n    clear_output(wait=True)\n    print(n)\nclear_output(wait=True)",
    "shown = display('old', display_id=True)",
    "shown.update('new')",
    "!echo {x} apples",
    "lines = !echo pears\nlines[0]",
    "%%capture kept\nprint('hidden')",
    "kept.stdout",
    "import asyncio\nawait asyncio.sleep(0, 'awake')",
    "import numpy as np, pandas as pd\ndf = pd.DataFrame(np.eye(30, dtype=int))\nprint(df[:2])",
    "df",
    "df[0][:3]",
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n"
    "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nprint('between')\nplt.plot([2]);",
    "fig, ax = plt.subplots()\nplt.figure().gca()\nprint('first')",
    "ax.plot([3])\nprint('not shown')",
    "fig",
    "plt.plot([1])\nplt.close()",
    "plt.ioff()\nplt.plot([1]);",
    "plt.show()",
    "1 / 0",
    "%unknown",
]


def in_jupyter(output):
    data = output.get("data", {})
    if "image/png" in data or "<table" in data.get("text/html", ""):
        return "Figure" if "image/png" in data else "Table"
    return output.get("ename") or output.get("text", data.get("text/plain")).strip()


def test_a_kernel_shows_the_same(project):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, NOTEBOOK)])
    nbclient.NotebookClient(notebook, allow_errors=True, coalesce_streams=True).execute()
    ours = run(project, *(cell(code, may_fail=True) for code in NOTEBOOK)).results
    for theirs, result in zip(notebook.cells, ours, strict=True):
        expected = [in_jupyter(output).partition("Error:")[0] for output in theirs.outputs]
        found = [getattr(one, "text", type(one).__name__).strip() for one in result.outputs]
        found = [re.sub(r"(?<=Error): .*", "", text) for text in found]
        if "plt.show()\nprint" in theirs.source:
            expected = ["Figure", "between", "Figure"]  # Coalescing reorders these.
        assert found == [text + "Error" * (text == "Usage") for text in expected], theirs.source


def test_every_stream_keeps_its_order(project):
    code = """
        import ctypes, os, sys, warnings
        print(1)
        os.write(1, b"2\\n")
        print(3, file=sys.stderr)
        warnings.warn("careful")
        display(4)
        !echo 5
        ctypes.CDLL(None).printf(b"6");
    """
    (result,) = run(project, code).results
    assert [(one.kind, one.text) for one in result.outputs] == [
        ("stdout", "1\n2"),
        ("stderr", "3"),
        ("warning", "UserWarning: careful"),
        ("value", "4"),
        ("stdout", "5\n6"),
    ]


def test_nothing_of_the_machine_is_shown(project):
    code = "import numpy, os\nprint(object(), os.path.abspath('a.csv'), numpy.__file__)"
    assert shown(project, code) == [
        ["<object object at 0x...> content/01-one/a.csv …/numpy/__init__.py"]
    ]


def test_progress_and_colours(project):
    code = r"for n in range(101): print(f'\r{n}%', end='')" + "\nprint(' \\x1b[1;32mdone\\x1b[0m')"
    ((output,),) = (result.outputs for result in run(project, code).results)
    assert (output.text, output.spans) == ("100% done", (Span(5, 9, "green", True),))


def test_rich_forms(project):
    code = r"""
        from IPython.display import HTML, Javascript, Latex, Markdown, Math, SVG
        import PIL.Image
        class Broken:
            def _repr_html_(self): raise ValueError
            def __repr__(self): return "plain"
        display(Markdown("*a*"), Math("x^2"), Latex("so $x$"), HTML("<b>c</b>"))
        display(HTML("<style>b {}</style>"), Javascript("f()"), HTML("<script>Plotly.x</script>"))
        display(PIL.Image.new("RGB", (1, 1)), SVG("<svg/>"), Broken())
    """
    (outputs,) = shown(project, code)
    assert outputs[:6] == [
        Markdown("*a*"),
        Latex("x^2", "x^2"),
        Markdown("so $x$"),
        Html("<b>c</b>", "c"),
        Omitted("interactive", "JavaScript"),
        Omitted("interactive", "Plotly"),
    ]
    assert [one.format for one in outputs if isinstance(one, Image)] == ["png", "svg"]
    assert outputs[-1] == "plain"


def words(rows):
    return [[one.text for one in row] for row in rows]


def test_tables(project):
    ((grouped,), (long,), (styled,), summary, model) = shown(
        project,
        """
        import pandas as pd
        df = pd.DataFrame({"a": ["x", "x", "<y>"], "b": [1, 2, 1], "c": [0.5, None, 2]})
        df.set_index(["a", "b"])
        """,
        "pd.DataFrame({'n': range(100)})",
        "df[['b']].style.highlight_max(color='yellow').set_caption('Most')",
        "from statsmodels.regression.linear_model import OLS\n"
        "OLS([n % 7 for n in range(30)], [[1, n] for n in range(30)]).fit().summary()",
        "from sklearn.linear_model import Ridge\nRidge(alpha=2)",
    )
    assert words(grouped.head) == [["a", "b", "c"]]
    assert words(grouped.body) == [["x", "1", "0.5"], ["2", "NaN"], ["<y>", "1", "2.0"]]
    assert (grouped.body[0][0].rows, grouped.shape) == (2, None)
    assert (long.shape, words(long.body)[5]) == ((100, 1), ["…", "…"])
    assert [row[1].background for row in styled.body] == ["", "#ffff00", ""]
    assert styled.caption == "Most"
    assert [type(one) for one in summary] == [Table, Table, Table, str]
    assert words(summary[1].head)[0][:2] == ["", "coef"]
    assert model == ["Ridge(alpha=2)"]


def test_magics_that_would_change_the_machine_are_skipped(project):
    outputs = shown(
        project,
        "import sys\n%pip install a\n!{sys.executable} -m pip -q install b\n!apt-get install c",
        "%%bash\npip install d\necho rest",
        "%load_ext autoreload\n%autoreload 2\n%matplotlib widget\n%time y = 1\nlen?",
    )
    skipped = [one.subject for one in (*outputs[0], outputs[1][0])]
    assert skipped == ["pip install a", "pip -q install b", "apt-get install c", "pip install d"]
    assert outputs[1][1] == "rest"
    assert "Wall time" in outputs[2][0] and "number of items" in outputs[2][1]


def test_the_value_of_a_line_that_draws_is_left_out(project):
    drawn, alone = shown(
        project, "import matplotlib.pyplot as plt\n(a,) = b = plt.plot([1])\nb", "a"
    )
    assert [type(one) for one in drawn] == [Figure]
    assert alone == ["<matplotlib.lines.Line2D at 0x...>"]


def test_a_fit_that_does_not_converge_is_told_even_if_the_code_hides_it(project):
    fit = "LogisticRegression(max_iter=1).fit([[0], [10], [3]], [0, 1, 1]);"
    start = "from sklearn.linear_model import LogisticRegression\n"
    hide = "import warnings\nwarnings.simplefilter('ignore')\nwarnings.warn('a')\n"
    ran = run(project, start + fit, hide + fit)
    assert not ran.failed
    assert [len(result.outputs) for result in ran.results] == [1, 0]
    told = [(one.kind, one.place.line) for result in ran.results for one in result.problems]
    assert told == [("ConvergenceWarning", 101), ("ConvergenceWarning", 203)]


def test_many_warnings_are_counted(project):
    (outputs,) = shown(project, "import warnings\nfor n in range(3000): warnings.warn(str(n))")
    assert outputs[4:] == ["UserWarning: 4", "… (+2995)"]


@pytest.mark.parametrize(
    ("codes", "line", "message", "hint"),
    [
        (["def f():\n    # Why.\n\n    return 1 / 0", "f()"], 103, "ZeroDivision", "error: true"),
        (["\n\n# First.\nx = (\n1"], 102, "was never closed", ""),
        (["%%time\n# One.\nx = 1\nx.y"], 103, "AttributeError", ""),
        (["x = 1\n%nothing"], 101, "UsageError", ""),
        (["1", "import skopt"], 200, "No module", "add scikit-optimize to requirements.txt"),
        (["from google.colab import drive"], 100, "No module", "only in Colab"),
        (["name = input('Who?')"], 100, "keyboard", "eval: false"),
        (["import matplotlib.pyplot as plt\nplt.title(r'$\\nothing$');"], 100, "nothing", ""),
    ],
)
def test_an_error_names_its_line(project, codes, line, message, hint):
    ran = run(project, *codes, "print('not run')")
    (problem,) = (one for result in ran.results for one in result.problems)
    assert ran.failed and ran.results[-1].outputs == ()
    assert problem.place.line == line and message in problem.message and hint in problem.hint


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("x = 1\nwhile True: x += 1", 201, "stopped here after 2 s"),
        ("import os\nos._exit(3)", 200, "ended its process"),
        ("while True: print('a' * 1000)", 200, "prints over 1,000,000 characters"),
        ("for n in range(2001): display(n)", 200, "shows over 2,000 outputs"),
    ],
)
def test_a_run_that_cannot_end_names_its_cell(project, code, line, message):
    project.settings("time_limit = 2" if "x += 1" in code else "")
    with pytest.raises(Exception, match=message) as raised:
        run(project, "1", code)
    assert raised.value.problems[0].place.line == line
