"""A term of thirteen weeks, from eight shipped lessons, two sheets, a lab and a syllabus.

What may be public is worked out here from the sources and the table, without Polycop's reader.
"""

import html
import json
import re
import shutil
import subprocess
import tomllib
from functools import cache
from pathlib import Path

import pytest
import yaml

from polycop.pipeline.build import Selection, build
from polycop.pipeline.formats import FORMATS
from polycop.pipeline.session import Session
from tests.project import Project

ROOT = Path(__file__).parents[1]
OWN = ROOT / "tests/data/term"
SETTINGS = (OWN / "settings.toml").read_text("utf-8")
TAUGHT, WEEKS = (tomllib.loads(SETTINGS)[key] for key in ("lessons", "schedule"))
#: The other lessons that are not taught keep their folders.
DELETED = ("01-supervised-learning", "11-bayesian-regression", "15-margins", "16-kernels")
PHRASE = re.compile(r"(?<= )(?:[^\W\d_]+ ){6}")
SOLUTION = re.compile(r"^::: solution.*?^:::$", re.S | re.M)
EXERCISE = re.compile(r"^::: exercise \{#([\w-]+)(?:(?!^::: exercise).)*", re.S | re.M)


def make_term(root):
    shutil.copytree(ROOT / "content", root / "content", ignore=shutil.ignore_patterns(*DELETED))
    shutil.copytree(ROOT / "figures", root / "figures")
    shutil.copytree(OWN, root / "content", dirs_exist_ok=True)
    (root / "content/settings.toml").unlink()
    settings = root / "content/course.toml"
    settings.write_text(SETTINGS + settings.read_text("utf-8"), "utf-8")
    return Project.at(root)


def letters(text):
    """What is left of words once a page has broken, hyphenated and spaced them."""
    return re.sub(r"[\W\d_]", "", text).casefold()


@cache
def pdf_letters(data):
    done = subprocess.run(["pdftotext", "-", "-"], input=data, capture_output=True, check=True)
    return letters(done.stdout.decode())


def readable(path, data):
    if path.endswith(".pdf"):
        return pdf_letters(data)
    text = data.decode(errors="ignore")
    if path.endswith(".ipynb"):
        text = "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return letters(html.unescape(text.replace("\r\n ", "")))


@cache
def phrases_of(root, lang):
    """Runs of words that only one thing holds, by the name that the schedule gives it.

    A solution is "lesson/exercise". Lessons that are not taught are there too.
    """
    texts = {"": (root / "content/glossary.toml").read_text("utf-8")}
    summaries = {}
    for file in root.glob(f"content/*/{lang}.md"):
        name, text = re.sub(r"^\d+-", "", file.parent.name), file.read_text("utf-8")
        texts[name] = SOLUTION.sub("", text)
        for exercise in EXERCISE.finditer(text):
            texts[f"{name}/{exercise[1]}"] = "".join(SOLUTION.findall(exercise[0]))
        if name != "index":
            summaries[name] = yaml.safe_load(text.split("---")[1])["summary"]
    shared = (*root.glob("figures/**/labels.toml"), *root.glob("figures/*/recipes/*.py"))
    texts["figures"] = "".join(file.read_text("utf-8") for file in shared)
    whole = {name: letters(text) for name, text in texts.items()}
    found = {}
    for name, text in texts.items():
        others = " ".join(words for other, words in whole.items() if other != name)
        runs = map(letters, PHRASE.findall(" " + " ".join(re.sub(r":::.*", ".", text).split())))
        own = [run for run in runs if run not in others]
        found[name] = own[:: len(own) // 12 + 1]
    for name, summary in summaries.items():
        found[name].append(letters(summary))
    return {name: runs for name, runs in found.items() if runs and name not in ("", "figures")}


def is_public(name, day):
    past = [week for week in WEEKS if week["date"] <= day]
    lesson, _, exercise = name.partition("/")
    published = ["index", "syllabus", *(one for week in past for one in week.get("publish", []))]
    solved = {one for week in past for one in week.get("solutions", [])}
    return lesson in published and (not exercise or bool(solved & {name, lesson}))


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    project = make_term(tmp_path_factory.mktemp("term"))
    with project.pool:
        yield project


def check_week(term, day, lang, formats):
    session = Session(term.root, term.pool, term, as_of=day)
    build(session, Selection(formats, (lang,)))
    assert term.warnings == []
    site, instructor = (files_in(term.root / "build/as-of" / one) for one in ("site", "instructor"))
    texts = {
        path: readable(path, data)
        for path, data in site.items()
        if not path.startswith("assets/") and not path.endswith((".png", ".webp"))
    }
    everything = " ".join(texts.values())
    for name, runs in phrases_of(term.root, lang).items():
        lesson, _, exercise = name.partition("/")
        if not is_public(name, day):
            assert [run for run in runs if run in everything] == [], (day, name)
            continue
        # The same search must find what is out, or it would prove nothing.
        handout = f"{lesson}-solutions" if exercise and lesson[-1].isdigit() else lesson
        expected = [f"{lesson}/index.html", f"{lesson}/search.js", f"{handout}.pdf", "course.pdf"]
        expected += [f"{lesson}.ipynb"] if lesson != "syllabus" else []
        for path in ["index.html"] if lesson == "index" else expected:
            if "pdf" in formats or not path.endswith((".pdf", ".ipynb")):
                assert any(run in texts[f"{lang}/{path}"] for run in runs), (day, name, path)
    held = [name for name in TAUGHT if not is_public(name, day)]
    # A table of content/data goes out with each public lesson whose listings read it.
    shared = {
        data
        for path, data in instructor.items()
        if path.endswith(".csv") and is_public(path.split("/")[1], day)
    } & set(files_in(ROOT / "content/data").values())
    for name in held:
        address = re.compile(rf"(^|/){name}(/|\.pdf|\.ipynb|-solutions)".encode(), re.M)
        assert [path for path, data in site.items() if address.search(data)] == [], (day, name)
        # Its pictures, its sliders' data and its tables, under any name.
        private = {data for path, data in instructor.items() if address.search(path.encode())}
        private -= shared
        assert private
        assert [path for path, data in site.items() if data in private] == [], (day, name)
    is_solved = is_public("lab-1/ex-gain", day)
    assert any(b"gain_per_hour" in data for data in site.values()) == is_solved
    assert any(b"16.125" in data for path, data in site.items() if "csv" in path) == (
        is_public("lab-1", day)
    )
    numbers = re.findall(r'"number">(\d+)</span>', site[f"{lang}/index.html"].decode())
    assert set(numbers) == {str(rank + 1) for rank in range(len(set(numbers)))}


def test_nothing_is_public_early_in_any_week(term, need):
    """Backwards, so that each week must also remove what the one after it wrote."""
    need("pdftotext")
    assert len(WEEKS) == 13
    eve = WEEKS[0]["date"].replace(month=1, day=31)
    for day in (*(week["date"] for week in reversed(WEEKS)), eve):
        check_week(term, day, "en", FORMATS)


@pytest.mark.parametrize(("lang", "week"), [("fr", 2), ("bg", 7)])
def test_the_other_languages(term, lang, week):
    shutil.rmtree(term.root / "build/as-of", ignore_errors=True)
    check_week(term, WEEKS[week]["date"], lang, ("html",))


def test_the_catalogue_has_each_title_and_each_cited_id():
    catalogue = tomllib.loads((ROOT / "content/catalogue.toml").read_text("utf-8"))
    text = " ".join(file.read_text("utf-8") for file in ROOT.glob("content/**/*.md"))
    assert [*catalogue] == sorted(folder.name for folder in ROOT.glob("content/[0-9]*"))
    for folder, entry in catalogue.items():
        for lang in ("fr", "en", "bg"):
            front = (ROOT / "content" / folder / f"{lang}.md").read_text("utf-8").split("---")[1]
            assert entry["title"][lang] == yaml.safe_load(front)["title"]
        cited = re.findall(rf"@{folder[3:]}/([\w-]+)", text, re.I)
        assert entry.get("ids", []) == sorted({name.lower() for name in cited})


def test_a_reference_to_another_lesson_names_it():
    """Otherwise the test above would not see that the catalogue needs its id."""
    for file in ROOT.glob("content/[0-9]*/*.md"):
        text = file.read_text("utf-8")
        bare = re.findall(r"(?:@|\]\(#)((?:sec|eq|fig|tbl|thm|def|exm?|quiz)-[\w-]+)", text, re.I)
        assert [name for name in bare if "{#" + name.lower() not in text] == [], file
        assert "](../" not in text, file
