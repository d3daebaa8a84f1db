import pytest
from hypothesis import given
from hypothesis import strategies as st

from polycop.document.nodes import Choice, Equation, List, NumericAnswer, Quiz, Rule, TableCell
from polycop.document.tree import kind_name, plain_text
from tests.generator.read.test_expand import seeded
from tests.generator.reading import fault, formulas, found, read, text, tree


@pytest.mark.parametrize(
    "prose",
    [
        "Plan A costs $5 and plan B $12.",
        "Entre 5 $ et 12 $ par mois.",
        "5$, 12$ ou US$5-US$12",
        "write to me@example.org",
        r"C:\Users\me, pkg:::name, #hashtag, price = $5, tax = $3",
    ],
)
def test_prices_and_addresses_are_text(project, prose):
    assert text(project, prose) == prose


def test_formulas_are_found_before_emphasis(project):
    body = r"$w^*$ et $b^*$, $\hat{y}_{i}$, 3$\times$4, $2x$, $\text{if $x$}$"
    expected = ["w^*", "b^*", r"\hat{y}_{i}", r"\times", "2x", r"\text{if $x$}"]
    assert formulas(project, body) == expected


def test_bars_in_formulas_do_not_split_cells(project):
    parsed = tree(project, "| a | b |\n|-|-|\n| $P(y|x)$ | posterior |\n| $\\|w\\|_2$ | norm |")
    cells = [plain_text(cell) for cell in found(parsed, TableCell)]
    assert cells[2:] == ["P(y|x)", "posterior", r"\|w\|_2", "norm"]


def test_a_displayed_formula_may_look_like_a_list(project):
    (equation,) = found(tree(project, "Then\n$$\na\n- b\n$$ {#eq-a}\nholds, by @eq-a."), Equation)
    assert (equation.tex, equation.number) == ("a\n- b", "1.1")


def test_french_spacing_crosses_elements_and_spares_code(project):
    body = "**Note** : à 10:30, voir https://example.org/?k=3 et `X[:, 0]` !"
    expected = "Note\u00a0: à 10:30, voir https://example.org/?k=3 et X[:, 0]\u202f!"
    assert text(project, body, language="fr") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("::: soluton\nSECRET\n:::", "4: there is no block 'soluton' (did you mean 'solution'?)"),
        ("a\n\n::: solution\nSECRET", "6: this solution is not closed"),
        ("a\n\n:::", "6: this ::: closes no block"),
        ("<div>\n::: solution\nSECRET\n</div>", "5: this line does not open a block"),
        ("a\n\n    ::: solution\n    SECRET\n    :::", "6: this line does not open a block"),
        ("a\n:: solution\nSECRET\n::", "5: this line does not open a block"),
        ("::: {.note .solution}\nSECRET\n:::", "4: '.solution' cannot be a mark"),
        ("## Key {.solution}", "4: '.solution' cannot be a mark"),
        ("a\nso $ \\lambda $ is", "5: this formula is not closed"),
        ("$$\nx\n\ny", "4: this formula is not closed"),
        ("$5%$", "4: % would hide"),
        ("| a |\n|-|\n| 1 | 2 |", "6: this row has more cells"),
        ("a[^x]", "4: there is no footnote"),
        ("a[^x]\n\n::: solution\n[^x]: SECRET\n:::", "4: [^x] would publish private text"),
        ("::: figure\nOnly words.\n:::", "4: this figure shows nothing"),
        ("::: quiz\nQ\n\n- [ ] a\n  > e\n- [ ] b\n  > e\n:::", "4: this quiz has no correct"),
        ("::: quiz\nQ\n\n- [x] a\n  > e\n- [ ] b\n:::", "9: this answer has no explanation"),
        ("## A {#a}\n## B {#a}", "5: the id 'a' is used twice"),
        ("## A {#sec-abc}\n\n@sec-abd", "6: nothing has the id 'sec-abd' (did you mean 'sec-abc'"),
        ("@eq-s\n\n::: solution\n$$x$$ {#eq-s}\n:::", "4: 'eq-s' is inside a private"),
        ("[a](term:nope)", "4: the glossary has no entry"),
        ("[@nobody]", "4: '@nobody' is neither"),
        ("![](a.png)", "4: this image has no text alternative"),
        ("![a](https://example.org/a.png)", "4: the image https://example.org/a.png is not"),
        ("![a](../../../a.png)", "4: ../../../a.png is outside the course"),
        ("[a](shared.jinja)", "4: content/01-one/shared.jinja cannot be published"),
        ("![a](../exams/a.png)", "4: content/exams/a.png cannot be published"),
        ("[a](translations.json)", "4: content/01-one/translations.json cannot be published"),
        ("a\nso \\(x^2 is", "5: this formula is not closed"),
        ("\\[\nx = 1\n\nText", "4: this formula is not closed"),
        ("\\begin{align}\na &= b", "4: \\begin is LaTeX"),
        ("see~\\emph{a}", "4: \\emph is LaTeX"),
        ("so $ x $ is", "4: this formula is not closed"),
        ("$$ x {#eq-a} $$", "4: this id is inside its formula"),
        ("<div>\n$x$\n</div>", "4: a formula is not typeset inside HTML"),
        ("![a](a.png){wide}", "4: these settings are not read"),
        ("- a\n\n: Caption", "6: this is not a caption"),
        ("| a | b |\n|-|-|\nWords.", "6: this line would become a row"),
        ("::: exercise\nQ ::: solution\nSECRET\n:::", "5: ::: in the middle of a line"),
        ("It is [SECRET]{.solution}.", "4: words cannot be marked '.solution'"),
        ('## A {visibility="hidden"}', "4: a heading has no setting"),
        ("##\u00a0A", "4: ## needs a plain space"),
        ("if a<b and c>d", "4: <b and c> would be read as HTML"),
        ("a { r.k }}", "4: this value lacks a brace"),
        ("| a | b |\n|-|\n| 1 | 2 |", "4: this row is not in a table"),
        ("| a |\n|-|\n\n| 1 |", "7: this row is not in a table"),
        ("a {{ answer(1) }}", "4: answer(…) cannot go here"),
        ("::: quiz\n{{ answer(1) }}\n{{ answer(2) }}\n:::", "6: answer(…) cannot go here"),
        ("::: {#a}\n:::", "4: this block has no name"),
        ("::: table\n|a|\n|-|\n\n::: instructor\nb\n:::\n:::", "4: this table has no caption"),
        (">" * 200 + " a", "4: blocks are nested over 40 deep"),
        ("::: note\n" * 200, "45: blocks are nested over 40 deep"),
    ],
)
def test_mistakes(project, body, expected):
    project.write("content/01-one/a.png", b"")
    assert fault(project, body).startswith(expected)


def test_escaped_signs_and_closed_tags_are_no_mistake(project):
    body = r"\$ x \$, \\alpha, \[1, 2\], \<name>, <kbd>a</kbd><br> `\(x\)`"
    assert text(project, body) == r"$ x $, \alpha, [1, 2], <name>, a \(x\)"


@pytest.mark.parametrize(
    ("body", "kind", "identifier", "words"),
    [
        ("::: {#thm-a}\nb\n:::", "theorem", "thm-a", "b"),
        ("::: {.callout-important #a title=“b c”}\n:::", "important", "a", "b c"),
        ("## A { #sec-a }", "Heading", "sec-a", "A"),
        ("$$x$$\u00a0{ #eq-a }", "Equation", "eq-a", "x"),
    ],
)
def test_other_spellings_of_attributes(project, body, kind, identifier, words):
    (node,) = tree(project, body).children
    assert (kind_name(node), node.id, plain_text(node)) == (kind, identifier, words)


blocks = st.recursive(
    st.just(None),
    lambda inner: st.tuples(st.sampled_from(["note", "exercise", "proof"]), st.lists(inner)),
    max_leaves=8,
)


@seeded
@given(
    st.lists(blocks, max_size=4), st.sampled_from(["::: %s", ":::%s", ":::: {.%s}"]), st.booleans()
)
def test_blocks_nest_as_written(project, shapes, opening, airy):
    def lines(shape):
        if shape is None:
            return ["- item", "***"]
        return [opening % shape[0], *(line for one in shape[1] for line in lines(one)), ":::"]

    def shapes_of(node):
        parts = node.without(Rule)
        return [None if isinstance(one, List) else (one.kind.name, shapes_of(one)) for one in parts]

    body = ("\n\n" if airy else "\n").join(line for shape in shapes for line in lines(shape))
    assert shapes_of(tree(project, body)) == shapes


def test_ids_do_not_move_and_keep_cyrillic(project):
    parsed = tree(project, "## Случайна гора\n## Обобщение\n## Été\n## Été")
    assert [node.id for node in parsed.children] == ["случайна-гора", "обобщение", "ete", "ete-2"]


def test_both_editions_have_the_same_numbers(project):
    body = """
        ## A
        ::: exercise
        ::: solution
        ### Private
        $$x$$ {#eq-s}

        Note.^[Private.]
        :::
        :::
        ### B
        $$y$$ {#eq-p}

        Note.^[Public.]
        """
    student, whole = (tree(project, body, edition=name) for name in ("site", "instructor"))
    numbers = [node.number for node in student.walk() if node.number]
    assert numbers == ["1.1", "1.1", "1.1.1", "1.1", "1"]
    assert [n.number for n in whole.walk() if n.number and "S" not in n.number] == numbers


def test_references_follow_the_language_and_cross_lessons(project):
    project.lesson("## T {#sec-t}\n$$x$$ {#eq-x}", "fr", "02-two")
    project.write(
        "content/references.bib", r"@book{k, author={G{\'e}ron, A. and Doe, J.}, year=2019}"
    )
    body = "@Sec-t, @two/eq-x, [-@sec-t], @lesson-two, @k, [@k, p. 3]"
    expected = "Section 2.1, (2.1), 2.1, leçon 2, Géron et Doe (2019), (Géron et Doe 2019, p. 3)"
    assert text(project, body, language="fr").replace("\u00a0", " ") == expected


def test_an_id_may_start_with_a_capital(project):
    assert text(project, "## A {#Intro}\n[-@Intro]") == "A 1.1"


def test_quizzes(project):
    body = """
        ::: quiz
        Which?

        - {{ tick(1 > 2) }} a
          > No.
        - {{ tick(1 < 2) }} b
          > Yes.
        :::
        ::: quiz
        How much? {{ answer(2 / 3, tolerance=0.01) }}

        > Divide.
        :::
        """
    parsed = tree(project, body, language="fr")
    assert [node.is_correct for node in found(parsed, Choice)] == [False, True]
    assert [quiz.type for quiz in found(parsed, Quiz)] == ["single", "numeric"]
    assert found(parsed, NumericAnswer)[0].text == "0,67"


def test_comments_are_dropped(project):
    parsed, _ = read(project, "<!-- SECRET -->\n\na <!-- SECRET --> b\n\n$$\nx % SECRET\n$$")
    assert "SECRET" not in repr(parsed)
    assert formulas(project, "$$\nx % SECRET\n$$") == ["x"]


def test_a_definition_takes_no_choice_or_caption_with_it(project):
    project.lesson(r"""
        ::: figure
        {{ plot("demo.line", run("demo.line")) }}

        $\newcommand{\half}{0.5}$
        :::

        ::: quiz
        - [x] $$ a = \half $$
          > Yes.
        - [ ] $$ a = 2 $$
          > No.
        :::
        """)
    project.build()
    assert all(part in project.page() for part in ("<figcaption>", 'data-tex="a = 2"'))
