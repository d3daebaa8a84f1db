"""The table of what a course can be built into. Every command reads it, so it imports nothing."""

from typing import NamedTuple


class Output(NamedTuple):
    """One kind of output. The build, the preview, `check` and `--format` all follow this entry."""

    #: The value of --format that asks for it.
    format: str
    #: Its main file. There is one for each language and lesson that the path names.
    path: str
    #: "module:function" in the pipeline, which gives its files. Imported only when one is due.
    maker: str
    #: The kind of page that has a button for it, labelled by the word `download_<its name>`.
    linked_from: str = ""


def output_folder(is_another_day: bool) -> str:
    """Holds the editions. Those of `--as-of` stay apart, so that nothing publishes them."""
    return "build/as-of" if is_another_day else "build"


OUTPUTS = {
    "page": Output("html", "{language}/{lesson}/index.html", "pages:lesson"),
    "pdf": Output("pdf", "{language}/{lesson}.pdf", "handouts:handout", "page"),
    "solutions": Output("pdf", "{language}/{lesson}-solutions.pdf", "handouts:solutions", "page"),
    "home": Output("html", "{language}/index.html", "pages:home"),
    "glossary": Output("html", "{language}/glossary/index.html", "pages:glossary"),
    "schedule": Output("html", "{language}/schedule/index.html", "schedule:schedule"),
    "entry": Output("html", "index.html", "pages:entry"),
    "assets": Output("html", "assets/site.css", "pages:assets"),
    "book": Output("book", "{language}/course.pdf", "handouts:book", "home"),
    "slides": Output("slides", "{language}/{lesson}/slides.html", "slides:deck", "page"),
    "notebook": Output("notebook", "{language}/{lesson}.ipynb", "notebooks:notebook", "page"),
}
FORMATS = tuple(dict.fromkeys(output.format for output in OUTPUTS.values()))
#: What follows a lesson's name in the address of each of its other formats, and that format.
LESSON_FILES = {
    one.path.partition("{lesson}")[2]: one.format
    for one in OUTPUTS.values()
    if one.linked_from == "page"
} | {"/slides.pdf": "slides"}
#: The suffixes of the outputs that are one file, to download.
DOWNLOADS = tuple(
    {"." + one.path.rpartition(".")[2] for one in OUTPUTS.values() if one.linked_from} - {".html"}
)
