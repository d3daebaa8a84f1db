"""References as reference managers export them, from references.bib to the page."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polycop.diagnostics import Mistake, Place
from polycop.document.nodes import Emphasis, InlineMath, Title
from polycop.document.tree import own_text
from polycop.read.load.bibliography import parse
from polycop.read.load.bibtex_text import inlines

BIB = "content/references.bib"


def marked(node):
    inner = re.sub("</?q>", '"', own_text(node)) + "".join(map(marked, node.children))
    sign = {Emphasis: "*", InlineMath: "$"}.get(type(node), "")
    return sign + inner + sign


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())


def built(project, bib, body, language="en"):
    """The page's words, and the entries of its list of references."""
    project.write(BIB, bib)
    project.lesson(body, language)
    project.build("html", languages=(language,))
    page = project.page("one", language)
    return words(page), [words(one) for one in re.findall(r'<li id="ref-.*?</li>', page, re.S)]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"Garc{\'{\i}}a, \c Ca, Erd\H{o}s, {\L}ojasiewicz", "García, Ça, Erdős, Łojasiewicz"),
        (r"{\CYRV}{\cyra}{\cyrp}{\cyrn}{\cyri}{\cyrk}", "Вапник"),
        (r"p {\textless} 0.05 and R\textsuperscript{2}", "p < 0.05 and R<sup>2</sup>"),
        (r"{\em in} \mkbibemph{vivo}, \enquote{as is}, {\LaTeX}", '*in* *vivo*, "as is", LaTeX'),
        (r"<i>E. coli</i> &amp;amp; CO<sub>2</sub>", "*E. coli* & CO<sub>2</sub>"),
        (r"{\textless}i{\textgreater}Pan{\textless}/i{\textgreater}", "*Pan*"),
        (r'<span class="nocase">k</span>-means when a<b and c>d', "k-means when a<b and c>d"),
        (r"A $\sqrt{n}$ rate, 95% \& more", r"A $\sqrt{n}$ rate, 95% & more"),
        (r"The \${\textbackslash}ell\_1\$ norm", r"The $\ell_1$ norm"),
        (r"{\(\alpha\)}-risk and \textbeta{}", r"$\alpha$-risk and $\beta$"),
        (r"From \$5 to \$10, or $3", "From $5 to $10, or $3"),
        (r"``It's'' {{Fine}} -- 1--2", "“It’s” Fine – 1–2"),
        (r"At \url{https://example.org/~a/b_c%20d--e}", "At https://example.org/~a/b_c%20d--e"),
        (
            "<mml:math><mml:msub><mml:mi>L</mml:mi><mml:mn>1</mml:mn></mml:msub></mml:math>",
            "L<sub>1</sub>",
        ),
    ],
)
def test_tex_and_html(tex, expected):
    place = Place(BIB)
    assert marked(Title(place, inlines(tex, place))) == expected


@pytest.mark.parametrize(
    ("typed", "surname", "full"),
    [
        ("van der Maaten, Laurens", "van der Maaten", "Laurens van der Maaten"),
        ("family=Maaten, given=L., prefix=van der", "van der Maaten", "L. van der Maaten"),
        ("family=Gaulle, given=C., prefix=de, useprefix=false", "Gaulle", "C. de Gaulle"),
        ("family=Buc, given=F., prefix=d', useprefix=true", "d’Buc", "F. d’Buc"),
        ("Harrell, Jr., Frank E.", "Harrell", "Frank E. Harrell Jr."),
        ("Harrell, Frank E., Jr.", "Harrell", "Frank E. Harrell Jr."),
        ("Harrell Jr, Frank E", "Harrell", "Frank E Harrell Jr"),
        ("Frank E. {Harrell Jr.}", "Harrell", "Frank E. Harrell Jr."),
        (r"Hal Daum{\'e} III", "Daumé", "Hal Daumé III"),
        ("Ivanov, II", "Ivanov", "II Ivanov"),
        ("{Food and Drug Agency}", "Food and Drug Agency", "Food and Drug Agency"),
        ("Петров, Иван", "Петров", "Иван Петров"),
    ],
)
def test_names(typed, surname, full):
    name, other = parse(f"@book{{a, author={{{typed} AND Doe, J.}}}}")["a"].authors
    assert (name.surname, name.full, other.surname) == (surname, full, "Doe")


EXPORTS = r"""
% Kept by me@example.org
Ask you@example.org {sic}.
@String{JoT = "Journal of " # {Tests}}
 @article{Abel_2001, title={Crossref}, volume={12}, DOI={10.1000/a\_b<1>}, number={3},
   url={http://dx.doi.org/10.1000/a_b%3C1%3E}, journal=jot, publisher={Informa}, month=Sept,
   author={Abel, A. and others}, year={2001}, pages={55-67} }
@inproceedings{DBLP:conf/x/Bell02, author={Bo Bell}, title={Is it 95
% sure?}, % a remark
  pages={1--9}, crossref={DBLP:conf/x/2002}}
@proceedings{DBLP:conf/x/2002, editor={Ed One and Ed Two}, title={Meeting}, series={Notes},
  volume={7}, publisher={Press}, year={2002}}
@book{c, author={Cole, C.}, title={Learning}, subtitle={A primer}, edition={Second},
  date={2003-05/2004}, location={Paris}, publisher={Press}, note={Publisher: Press}}
@phdthesis{d:tel-01, AUTHOR={Dumas, D.}, TITLE={Arbres}, SCHOOL={{Universit{\'e} Lyon I}},
  TYPE={Theses}, YEAR={2005}, HAL_ID={tel-01}, URL={https://theses.hal.science/tel-01}}
@techreport{e, author={Eco, E.}, title={Report}, institution={Inria}, number={RR-1}, year=2006}
@misc{f, author={Fay, F.}, title={Nets}, eprint={1234.5678}, archivePrefix={arXiv}, year=2007}
@misc{g, title={Guide}, howpublished={\url{https://example.org/a_b}}}
@inbook{h, author={Hu, H.}, title={Book}, chapter={4}, pages={12}, year={in press}}
"""


def test_no_field_is_lost(project):
    keys = "@h; @g; @f; @e; @d:tel-01; @c; @DBLP:conf/x/Bell02; @Abel_2001"
    page, entries = built(project, EXPORTS, f"[{keys}] and @DBLP:conf/x/2002")
    assert entries == [
        "A. Abel et al. (2001). Crossref. Journal of Tests, 12(3), 55–67. doi:10.1000/a_b<1>",
        "Bo Bell (2002). Is it 95 % sure? In Ed One, Ed Two (eds), Meeting, Notes, vol. 7, "
        "pp. 1–9. Press.",
        "C. Cole (2003–2004). Learning: A primer. 2nd ed. Press, Paris.",
        "D. Dumas (2005). Arbres. PhD thesis, Université Lyon I. tel-01",
        "E. Eco (2006). Report. Technical report RR-1, Inria.",
        "F. Fay (2007). Nets. arXiv:1234.5678",
        "Guide (n.d.). https://example.org/a_b",
        "H. Hu (in press). Book. Chap. 4, p. 12.",
        "Ed One, Ed Two (eds) (2002). Meeting. Notes, vol. 7. Press.",
    ]
    assert "Bell 2002; Abel et al. 2001) and One and Two (2002)" in page


@pytest.mark.parametrize(
    ("entry", "line", "cause"),
    [
        ("@book{bad,\n title={Open,\n year=1}", 4, "invalid BibTeX"),
        ("@book{bad,\n title={T}\n year=1}", 3, "invalid BibTeX"),
        ("@book{bad, title={T},\n journal=jmlr}", 3, "'jmlr' is not defined"),
        ("@book{bad, title={T},\n journal={\\mnras}}", 3, r"\mnras"),
        ("@book{bad,\n author={A, B., C, D., E, F.}}", 3, "cannot read the name"),
        ("@book{bad, title={T},\n crossref={none}}", 3, "'none'"),
        ("@book{bad, title={T}}\n@book{bad, title={U}}", 3, "two entries"),
        ("@book{bad,\n title={$\\nonsense$}}", 3, "nonsense"),
    ],
)
def test_a_fault_stops_only_the_lesson_that_cites_it(project, entry, line, cause):
    bib = f"@book{{a, title={{A}}}}\n{entry}\n@book{{b, title={{B}}}}"
    assert built(project, bib, "[@a; @b]")[1] == ["A (n.d.).", "B (n.d.)."]
    with pytest.raises(Mistake) as raised:
        built(project, bib, "[@bad]")
    problem = raised.value.problems[0]
    assert (problem.place, cause in problem.message) == (Place(BIB, line), True)


def books(**authors):
    return "\n".join(
        f"@book{{{key}, author={{{names}}}, title={{{key}}}, year=2019}}"
        for key, names in authors.items()
    )


def test_letters_are_given_over_the_whole_course(project):
    many = "Li, A. and {} and Zo, B."
    bib = books(a="Roy, L.", b="Roy, Z.", c="Roy, L.", x=many.format("U"), y=many.format("V"))
    bib += books(cited="Solo, H.", uncited="Solo, H.")
    project.lesson("[@y]\n\n::: instructor\n@a\n:::", folder="02-two")
    page, entries = built(project, bib, "[@c; @x; @cited]")
    assert "(Roy 2019b; Li et al. 2019a; Solo 2019)" in page
    assert entries[1] == "L. Roy (2019b). c."
    assert "(Li et al. 2019b)" in words(project.page("two"))

    project.lesson("[@y; @uncited]", folder="02-two")
    project.build("html")
    assert "(Roy 2019; Li et al. 2019a; Solo 2019a)" in words(project.page("one"))


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "de Gaulle, Eco, Élie, Fay, Łuk, Ma, Иванов, Йотов"),
        ("fr", "Eco, Élie, Fay, de Gaulle, Łuk, Ma, Иванов, Йотов"),
        ("bg", "Иванов, Йотов, de Gaulle, Eco, Élie, Fay, Łuk, Ma"),
    ],
)
def test_the_order_is_the_languages(project, language, expected):
    project.write("content/course.toml", f'title = "T"\nlanguages = ["{language}"]\n')
    names = {f"k{n}": name for n, name in enumerate(sorted(expected.split(", ")))}
    _, entries = built(project, books(**names), "[@" + "; @".join(names) + "]", language)
    assert ", ".join(entry.partition(" (")[0] for entry in entries) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[see @a, p. 3; also @b]", "(see Roux 2019, p. 3; also Li 2019)"),
        ("[e.g., @a, pp. 3--5]", "(e.g., Roux 2019, pp. 3–5)"),
        ("[@a, @b, *passim*]", "(Roux 2019; Li 2019, passim)"),
        ("[see -@a]", "(see 2019)"),
        ("[see @sec-s]", "[see Section 1.1]"),
        ("[both @a and @b]", "[both Roux (2019) and Li (2019)]"),
        ("[write to me@example.org]", "[write to me@example.org]"),
    ],
)
def test_words_around_a_citation(project, typed, expected):
    page, _ = built(project, books(a="Roux, E.", b="Li, W."), f"## S {{#sec-s}}\n\nAs {typed}.")
    assert f"As {expected}." in page


PIECES = [
    *"{}$\\%\"',=#@~^_&<> \n",
    *("@book{a,", "title={", "author={", "},", " and ", "family=", "Jr.", "<i>", "</i>", "&#0;"),
    *(r"\emph", r"\url", r"\href", r"\frac", r"\'", r"\begin{x}", r"\verb", r"\textcolor", "x"),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(["title", "author", "doi"]), st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_slip_is_a_located_fault_and_spares_the_next_entry(field, pieces):
    works = parse(f"@book{{a, {field}={{{''.join(pieces)}}}}}\n@book{{b, title={{T}}}}")
    assert works["b"].cited_as == ("T",)
    assert works["a"].cited_as or works["a"].fault.place


def entries(**authors):
    return "".join(
        f"@book{{{key}, author={{{author}}}, title={{T}}, year=2001}}\n"
        for key, author in authors.items()
    )


def test_a_key_with_signs_cites_its_own_work(project):
    bib = entries(**{"He": "Al He", "He*1": "Bo Wu 0001", "o'neil": "Cy Neil", "a!b": "Di Ng"})
    page, listed = built(project, bib, "[@He*1] [@o'neil, p. 2] [see @{a!b}] @{He*1} *@He*")
    assert "(Wu 2001) (Neil 2001, p. 2) (see Ng 2001) Wu (2001) He (2001)" in page
    assert "Bo Wu (2001). T." in listed
    project.lesson("[@He!x]")
    assert "@{He!x}" in project.problems()[0].hint


def test_people_who_share_a_surname_get_initials(project):
    bib = entries(a="Jean Dupont", b="Marie Dupont", c="Dupont, M.")
    page, _ = built(project, bib, "[@a; @b; @c]")
    assert "(J. Dupont 2001; M. Dupont 2001a; M. Dupont 2001b)" in page


@pytest.mark.parametrize("names", ["A. Smith, B. Jones", "Al Smith, Bo Jones, Cy Lee"])
def test_commas_between_people_are_refused(names):
    assert "put 'and'" in parse(entries(a=names))["a"].fault.hint
