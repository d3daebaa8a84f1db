"""The examples of the CommonMark specification, through our parser and our writer."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote

from polycop.diagnostics import Diagnostics, Place
from polycop.document.blocks import BUILT_IN
from polycop.document.course import Course, Settings
from polycop.document.language import Language
from polycop.document.page import Art, Page
from polycop.document.tree import Document
from polycop.read.expansion import Expansion
from polycop.read.parse.document import parse
from polycop.write.html_writer import HtmlWriter
from tests.generator.document.test_numbers import EN

EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.DOTALL | re.MULTILINE)
#: Unused or undefined links, ![[a]] and items out of order render as specified, but are reported.
ACCEPTED_PROBLEMS = re.compile("uses this link|define a link|not a link|no picture|item is typed")
#: Stars between numbers are products.
ACCEPTED_EXAMPLES = ("5*6*78\n",)


class Bare(HtmlWriter):
    formula = plot = footnote = quiz = file_address = None


class Shape(HTMLParser):
    """Tags and text, without highlighting or the white space between blocks."""

    def __init__(self, html):
        super().__init__()
        self.events, self.depth = [""], 0
        self.feed(html)
        self.close()
        self.events = [event for event in map(self.tidy, self.events) if event]

    def tidy(self, event):
        return event.strip("\n") if isinstance(event, str) else event

    def handle_starttag(self, tag, attrs):
        self.depth += tag == "pre"
        if not (self.depth and tag == "span"):
            self.events += [(tag, sorted((k, unquote(v or "")) for k, v in attrs)), ""]

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        self.depth -= tag == "pre"
        if not (self.depth and tag == "span"):
            self.events += [("/" + tag,), ""]

    def handle_data(self, data):
        self.events[-1] += data.replace("\n", "\\n") if self.depth else data


def rendered(markdown):
    problems = Diagnostics()
    body = parse(Expansion.literal(markdown, Place("spec")), BUILT_IN, problems)
    language = Language("en", EN)
    course = Course(Settings(("en",)), {"en": language}, {}, BUILT_IN)
    html = Bare(Page(course, "site", language, Document("en", body, body, body), Art())).write(body)
    return html, list(problems)


def test_examples_render_as_specified_but_for_the_departures(need):
    examples = EXAMPLE.findall((need("commonmark-spec") / "spec.txt").read_text("utf-8"))
    assert len(examples) > 600
    different = []
    for markdown, expected in examples:
        markdown, expected = markdown.replace("→", "\t"), expected.replace("→", "\t")
        html, problems = rendered(markdown)
        problems = [one for one in problems if not ACCEPTED_PROBLEMS.search(one.message)]
        if markdown in ACCEPTED_EXAMPLES:
            assert Shape(html).events != Shape(expected).events
        elif problems or Shape(html).events != Shape(expected).events:
            different.append(markdown)
    # Comments may be private, so they go, and with them the spaces around.
    # Browsers take <? and <!A for comments too.
    assert [one for one in different if not re.search(r"<!--|<\?|<![A-Z]|\n// ", one)] == []
