"""A cell of any tool as a `{python}` fence, with its solutions in private blocks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

import yaml

from polycop.cache.notebook_file import Notebook, NotebookCell
from polycop.diagnostics import Mistake, Place, mistake
from polycop.importing.lesson import fenced
from polycop.importing.markdown.files import with_files
from polycop.importing.markdown.page import Page, privacy_of
from polycop.read.cell_options import OPTION_LINE, checked, yaml_options
from polycop.read.jupyter.lesson import cell_lines, with_plain_tags
from polycop.read.jupyter.parts import Slip, joined
from polycop.read.jupyter.private import separated

_IN_HEADER = re.compile(
    r"""([\w.-]+) *= *(c\([^()]*\)|"(?:\\.|[^"\\])*"|'[^']*'|\{.*\}|[^\s,]+)|([^\s,=]+)"""
)
_R_VALUES = {"T": "true", "TRUE": "true", "F": "false", "FALSE": "false"}
#: What an editor or a cache wrote, and the author did not.
_NOISE = re.compile(
    "(?:vscode|cache|scrolled|colab|id|jupyter|execution|freeze|tidy|message|autorun|renderings) *:"
)
_DEFAULTS = ("echo", "eval", "output", "warning", "error", "include", "code-fold", "code-summary")


def option(name: str, value: str) -> str:
    is_plain = re.fullmatch(r"\w[\w ,.()%-]*", value)
    return f"{name}: " + (value if is_plain else "'" + value.replace("'", "''") + "'")


def header_options(header: str) -> list[str]:
    """R Markdown's `prices, echo=FALSE, fig.cap="Prices"`, as lines of YAML."""
    found: dict[str, str] = {}
    for name, value, label in _IN_HEADER.findall(header):
        name = name.replace(".", "-") or "label"
        if value.startswith("c("):
            found[name] = f"{name}: [{value[2:-1]}]"
        else:
            text = re.sub(r"\\(.)", r"\1", value[1:-1]) if value[:1] in ("'", '"') else value
            found[name] = option(name, _R_VALUES.get(text, text) or label.lstrip("#"))
    if "fig-cap" in found and "label" in found:
        found["label"] = re.sub(r"^label: ('?)(?!'?fig-)", r"label: \1fig-", found["label"])
    return [*found.values()]


def defaults(page: Page, text: str) -> dict[str, str]:
    """The options that hold for all the cells of a page, where they are not ours."""
    chunks = "".join(re.findall(r"opts_chunk\$set\(([^()]*)\)", text))
    of_knitr = dict(line.split(": ", 1) for line in header_options(chunks))
    found = {}
    for name in _DEFAULTS:
        paths = (f"format.html.execute.{name}", f"format.html.{name}", f"execute.{name}", name)
        value = of_knitr.get(name) or page.project.text(*paths[: 3 if name == "output" else 4])
        usual = "false" if name in ("error", "code-fold") else "true"
        if value and value.lower() != usual:
            found[name] = value
    is_off = page.project.text("execute.enabled", "execute.execute_notebooks") in ("false", "off")
    return found | {"eval": "false"} if is_off and not page.is_notebook else found


def setup_cell(page: Page, text: str) -> str:
    """knitr shows the value of each expression in a cell, and Jupyter only the last."""
    engine = page.project.text("engine")
    is_r = page.lesson.original.suffix.lower() == ".rmd" or re.search(r"(?m)^```+ *\{r[ ,}]", text)
    is_knitr = page.is_pandoc and (engine == "knitr" or (is_r and not engine))
    if not is_knitr and page.project.text("ipynb-shell-interactivity") != "all":
        return ""
    code = "# Show the value of each expression.\nget_ipython().ast_node_interactivity = 'all'"
    return fenced(f"#| include: false\n{code}", "{python}") + "\n\n"


def foreign_cell(page: Page, language: str, code: str, options: Sequence[str]) -> str:
    """Only Python is run."""
    typed = "\n".join([*options, *re.findall(r"(?m)^\W{1,2} ?\| *(.*)", code)])
    values = page.defaults | dict(re.findall(r"(?m)^([\w-]+) *: *(.*)", typed))
    if private := privacy_of(*values, values.get("tags", "")):
        mark = page.note(f"this {language} cell is shown, and not run")
        return page.block(private, fenced(code, language + mark))
    is_hidden = any(
        values.get(key, "true") not in ("true", "fenced") for key in ("echo", "include")
    )
    if is_hidden or language in ("ojs", "shinylive-python", "mermaid", "dot", "tikz"):
        mark = page.note(f"this {language} cell is not run, and only instructors see its code")
        return page.block("instructor", fenced(code, language + mark))
    return fenced(code, language + page.note(f"this {language} cell is shown, and not run"))


def cell(page: Page, code: str, options: Sequence[str] = (), tags: Sequence[str] = ()) -> str:
    """`options` are lines of YAML that come on top of the cell's own."""
    lines = code.strip("\n").split("\n")
    head = [*takewhile(OPTION_LINE.match, lines)]
    typed = "\n".join([*options, *(OPTION_LINE.sub("", line, count=1) for line in head)])
    kept, own_tags, remarks = _options(page, typed)
    header = [f"#| {line}" for one in kept.values() for line in one.split("\n")]
    source = "\n".join([*header, *lines[len(head) :]])
    parts, slips = separated(Notebook((NotebookCell("code", source, (*tags, *own_tags)),)))
    refuse(slips, page)
    written = []
    for part in map(with_plain_tags, parts):
        text = fenced(with_files(page, joined(cell_lines(part)).rstrip()), "{python}")
        written.append(page.block(part.block, text) if part.block else text)
    return "\n\n".join([*remarks, *written])


def refuse(slips: Iterable[Slip], page: Page) -> None:
    """A damaged marker of a solution would publish it."""
    for slip in slips:
        if slip.is_error:
            message = f"{slip.message}: {slip.line.text.strip()}".rstrip(": ")
            raise mistake(message, Place(str(page.lesson.original)), slip.hint)


def _options(page: Page, typed: str) -> tuple[Mapping[str, str], list[str], list[str]]:
    """The options that a lesson knows, the tags, and a comment for each other option."""
    kept: dict[str, str] = {}
    tags: list[str] = []
    remarks = []
    for text in filter(str.strip, re.split(r"\n(?=[\w.-]+ *[:=])", typed)):
        if re.match(r"[\w.-]+ *=", text):
            text = "".join(header_options(text)[:1])
        name = text.partition(":")[0].strip()
        if _NOISE.match(text):
            continue
        for spelling in (text, option(name, _unquoted(text.partition(":")[2]))):
            try:
                read = yaml_options(spelling, Place(""))
                if name == "tags":
                    tags += read[0].values
                else:
                    checked(read, lambda _: Place(""))
                    kept[name] = spelling
                break
            except Mistake:
                continue
        else:
            remarks.append(page.set_aside(text, f"the option '{name}' is not converted"))
            # It may have hidden the cell.
            private = "instructor" if name in ("echo", "include", "check") else privacy_of(name)
            tags += filter(None, [private])
            kept |= {"eval": "eval: false"} if name in ("eval", "exercise", "check") else {}
    return kept, tags, remarks


def _unquoted(value: str) -> str:
    value = " ".join(value.split())
    return value[1:-1] if value[:1] in ("'", '"') and value[:1] == value[-1:] else value


def tags_in(value: object) -> list[str]:
    """MyST writes them as a list, or as a list's text."""
    text = value if isinstance(value, str) else yaml.safe_dump(value, default_flow_style=True)
    return re.findall(r"\w[\w-]*", text) if value else []
