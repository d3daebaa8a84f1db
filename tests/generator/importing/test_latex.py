"""LaTeX files as lessons."""

import io
import random
import re
from pathlib import Path

import pytest
from PIL import Image

from polycop.diagnostics import Mistake
from polycop.importing.tree import pandoc


def document(body, preamble="", kind="article"):
    return (
        f"\\documentclass{{{kind}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def picture():
    data = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(data, "PNG")
    return data.getvalue()


@pytest.fixture
def latex(through_pandoc):
    def run(body, preamble="", **files):
        return through_pandoc({"notes.tex": document(body, preamble), **files})

    return run


def test_a_chapter_reads_as_its_author_would_type_it(latex):
    result = latex(
        r"""\maketitle
\section{Les moindres carr\'es}\label{sec:mc}
\paragraph{But.} La \emph{pente} de la droite est dans $\R$, dite \og forte\fg{} au 2\ieme{} rang%
\footnote{Et pour cause.}.
\begin{theo}[Gauss]\label{th:g} Pour tout $x$, \begin{equation}\label{eq:a} \norm{x} \ge 0
\end{equation}\end{theo}
\begin{proof} Par \eqref{eq:a}, la section~\ref{sec:mc} et le théorème~\ref{th:g}. \end{proof}
\begin{pte} Voir (\ref{eq:a}) et le résultat \ref{th:g}.\end{pte}
\begin{enumerate}[a)] \item Un. \item\label{q} Deux. \end{enumerate} Puis la question \ref{q}.
\begin{enumerate}[resume] \item Trois. \end{enumerate}""",
        r"""\usepackage[french]{babel}\title{Régression}\newcommand{\R}{\mathbb{R}}
\DeclarePairedDelimiter{\norm}{\lVert}{\rVert}\newcommand{\unused}{u}
\newtheorem{theo}{Théorème}\newtheorem{pte}[theo]{Propri\'et\'e}""",
    )
    assert (
        result.text
        == r"""---
title: Régression
---

## Les moindres carrés {#sec-mc}

**But.** La *pente* de la droite est dans $\R$, dite « forte » au 2<sup>e</sup> rang[^1].

[^1]: Et pour cause.

::: theorem {#thm-g title="Gauss"}
Pour tout $x$,

$$
\norm{x} \ge 0
$$ {#eq-a}
:::

::: proof
Par @eq-a, la @sec-mc et le @thm-g.
:::

::: propriete
Voir @eq-a et le résultat [-@thm-g].
:::

a) Un.
b) Deux.

Puis la question b.

c) Trois.
"""
    )
    assert result.notes == []
    assert result.file("content/macros.tex").split() == [
        r"\newcommand{\R}{\mathbb{R}}",
        r"\DeclarePairedDelimiter{\norm}{\lVert}{\rVert}",
    ]
    assert "Par (1.1), la section 1.1 et le théorème 1.1." in result.words()
    assert "Propriété 1.1" in result.words()


BOOK = {
    "book.tex": document(
        r"\part{Basics}\chapter{Lines}\label{ch:lines}\input{parts/one}\include{parts/two}"
        r"\bibliography{works}",
        r"\usepackage{style}\graphicspath{{art/}}",
        "book",
    ),
    "style.sty": r"\RequirePackage[latin1]{inputenc}\def\xx{\vec{x}\@ifnextchar^{\,}{}}",
    "parts/one.tex": (
        "A café and $\\xx$ \\citep[see][p.~3]{a}.\\begin{figure}\\includegraphics"
        "[width=.45\\linewidth]{My_plot}\\caption{A plot.}\\label{fig:p}\\end{figure}"
    ).encode("latin1"),
    "parts/two.tex": r"\chapter{Curves}Figure~\ref{fig:p} of chapter~\ref{ch:lines}, by \citet{a}.",
    "art/My_plot.png": picture(),
    "works.bib": "@book{a, author={Ann Bell}, title={Lines}, year=2001}",
}


@pytest.mark.parametrize("names", [["book.tex"], ["parts/two.tex", "parts/one.tex"]])
def test_chapters_share_their_main_file_and_refer_to_each_other(through_pandoc, names):
    result = through_pandoc(BOOK, *names)
    assert [re.search("title: (.*)", text)[1] for text in result.texts] == ["Lines", "Curves"]
    assert "![](my-plot.png){width=45%}" in result.text
    assert "A café and" in result.words() and "(see Bell 2001, p. 3)" in result.words()
    assert "Figure 1.1 of chapter 1, by Bell (2001)." in result.words(rank=1)
    assert result.file("content/macros.tex") == "\\newcommand{\\xx}{\\vec{x}}\n"
    assert ("Basics" in result.file("content/course.toml")) == (names == ["book.tex"])


def test_a_later_import_finds_the_labels_of_an_earlier_one(through_pandoc):
    through_pandoc(BOOK, "parts/one.tex")
    later = through_pandoc(BOOK, "parts/two.tex")
    assert "Figure 1.1 of chapter “Lines”" in later.words()
    assert later.notes == ["'ch:lines' labels something not imported"]


HIDDEN = Path(__file__).with_name("hidden_solutions.tex").read_text("utf-8").splitlines()[1:]


def test_solutions_come_out_private_however_they_were_hidden(through_pandoc):
    files = {f"n{n}.tex": document(*case.split("¦")[::-1]) for n, case in enumerate(HIDDEN)}
    result = through_pandoc(files, *files, language="en")
    for rank, case in enumerate(HIDDEN):
        assert "Asked" in result.words(rank=rank), case
        assert "SECRET" in result.page("instructor", rank), case
    published = result.project.output().items()
    assert [path for path, data in published if "/site/" in path and b"SECRET" in data] == []


def test_a_solution_stays_private_when_its_own_file_is_imported(through_pandoc):
    main = document(r"Asked \ifcorrige\input{b}\fi", r"\newif\ifcorrige")
    result = through_pandoc({"b.tex": "SECRET", "a.tex": main})
    assert "SECRET" not in result.words() and "SECRET" in result.words("instructor")


def test_a_right_choice_is_told_in_a_solution(latex):
    result = latex(
        r"\begin{questions}\question Which?\begin{choices}\choice No\CorrectChoice Yes\end{choices}"
        r"\end{questions}"
    )
    assert "kind: sheet" in result.text
    assert result.text.endswith("A) No\nB) Yes\n\n::: solution\nB\n:::\n:::\n")


def test_a_solved_sheet_with_no_marks_is_a_draft(latex):
    assert "draft: true" in latex("It is 4.", r"\title{Homework 2: solutions}").text


def test_what_only_resembles_a_solution_stays_public(latex):
    result = latex(
        r"\section{Solutions of linear systems} One. \begin{example}Two.\end{example}"
        r"\textbf{Solution.} Three $\corr{X}{Y}$. \section{More} Answer: \dotfill",
        r"\newcommand{\corr}[2]{\rho(#1,#2)}",
    )
    assert "::: solution" not in result.text


def test_comments_are_left_behind(latex):
    result = latex(
        "50\\% kept% SECRET\n$x % SECRET\n$ \\iffalse SECRET\\fi\\\\% SECRET\n"
        "\\begin{comment}SECRET\\end{comment}\\verb|%a| \\url{https://a.org/%20b}\n"
        "\\begin{tikzpicture} % SECRET\n\\end{tikzpicture}\\end{document} SECRET"
    )
    assert "SECRET" not in result.text
    assert all(kept in result.text for kept in ("50% kept$x$", "`%a`", "<https://a.org/%20b>"))


def test_what_is_not_converted_is_listed_and_shown(latex):
    result = latex(
        r"""\odd{first}{second} \bare \begin{strange}third\end{strange} $\what x$ $\frac{1}$
\cite{nobody} \ref{nowhere} \input{absent} \includegraphics{lost}
\begin{figure}\begin{tikzpicture}\draw node{fourth};\end{tikzpicture}\caption{Fifth.}\label{f}
\end{figure} Figure~\ref{f}."""
    )
    subjects = r"\odd \bare strange \what formula nobody nowhere absent lost drawing"
    assert len(result.notes) == len(subjects.split())
    assert all(one in note for one, note in zip(subjects.split(), result.notes, strict=True))
    shown = r"\odd{first}{second} \bare third \frac{1} nobody nowhere absent fourth Fifth"
    assert [one for one in shown.split() if one not in result.words()] == []


WRAPPERS = r"""
    \emph{@} \textbf{@} {\bf@} {\small@} \texttt{@} \textsc{@} \mbox{@} \fbox{@} \unknown{@}
    \unknown[@]{} \parbox{3cm}{@} \textcolor{red}{@} \footnote{@} \og@\fg{} ``@'' \section{@}
    \paragraph{@} \href{https://a.org}{@} \own{@} \begin{mine}@\end{mine} \begin{other}@\end{other}
    \begin{itemize}\item@\end{itemize} \begin{description}\item[{@}]x\end{description}
    \begin{enumerate}\item@\item@\end{enumerate} \begin{tabular}{ll}@&@\\x&y\end{tabular}
    \begin{figure}@\caption{@}\end{figure} \begin{theorem}[{@}]@\end{theorem}
    \begin{quote}@\end{quote}
    \begin{table}\begin{tabular}{l}@\\x\end{tabular}\caption{@}\end{table} @\par@ @\\{}@
    \begin{minipage}{3cm}@\end{minipage} \begin{solution}@\end{solution} \rotatebox{9}{@}
"""  # fmt: skip


def test_no_word_vanishes_however_commands_are_nested(latex):
    chance, words = random.Random(3), []

    def nested(depth):
        if not depth:
            words.append(f"w{len(words)}x")
            return f" {words[-1]} "
        return re.sub("@", lambda _: nested(depth - 1), chance.choice(WRAPPERS.split()))

    body = "\n\n".join(nested(chance.randint(1, 4)) for _ in range(250))
    result = latex(body, r"\newcommand{\own}[1]{(#1)}\newenvironment{mine}{\itshape}{\par}")
    shown = result.words("instructor")
    assert [word for word in words if word not in shown] == []


SIGNS = [
    *re.findall(r"\S+", r"\{ \} \% \# \$ \& \_ @ * [ ] ( ) : ::: ! + > < | = . 1. a) x fig-a b/c"),
    *(r"\textbackslash{}", r"\textasciitilde{}", r"\textasciicircum{}", "- ", " ", " ", " "),
]


def test_text_stays_text(latex):
    chance = random.Random(5)
    lines = ["".join(chance.choices(SIGNS, k=chance.randint(1, 7))) for _ in range(600)]
    lines += [r"\{\{ 1 + 1 \}\}", r"\{\% if x \%\}", r"\{\# x \#\}", "<b>x</b>", "[a](b) [@c] [^d]"]
    words = latex("\n\n".join(f"{line} QQ" for line in lines).replace("^d", r"\^{}d")).words()
    names = {r"\textbackslash{}": "\0", r"\textasciitilde{}": "~", r"\textasciicircum{}": "^"}
    shown = words.replace(" ", "").removeprefix("Lesson1").split("QQ")
    for line, seen in zip(lines, shown, strict=False):
        for name, sign in names.items():
            line = line.replace(name, sign)
        typed = line.replace("\\", "").replace("\0", "\\").replace(" ", "")
        assert seen.replace("…", "...").endswith(typed)
    assert len(shown) > len(lines)


def test_tables_keep_their_merged_cells(latex):
    result = latex(
        r"""\begin{table}\caption{Marks.}\label{tab:m}\begin{tabular}{@{}l*{2}{r}@{}}\toprule
\multirow{2}{*}{Name} & \multicolumn{2}{c}{Term} \\ \cmidrule(lr){2-3} & 1 & 2 \\ \midrule
Ann & $|x|$ & \SI{3}{\meter} \\ \bottomrule\end{tabular}\end{table}
\begin{tabular}{|l|c|}\hline a & b \\ \hline $|x|$ & p|q \\ \hline\end{tabular}"""
    )
    assert (
        '<tr><th rowspan="2">Name</th><th colspan="2" align="center">Term</th></tr>' in result.text
    )
    assert '<tr><th align="right">1</th><th align="right">2</th></tr>' in result.text
    assert "| a | b |\n|---|:-:|\n| $|x|$ | p\\|q |" in result.text
    assert "Table 1.1" in result.words()


def test_columns_of_formulas(latex):
    result = latex(
        r"\begin{tabular}{l*{2}{C}} a & x^2 & \R \\[2pt] \hline \multicolumn{2}{l}{b} & \pi \\"
        r"\end{tabular}",
        r"\newcolumntype{C}{>{$}c<{$}}\newcommand{\R}{\mathbb{R}}",
    )
    assert re.sub("<[^>]*>", " ", result.text).split()[4:] == ["a", "$x^2$", r"$\R$", "b", r"$\pi$"]


def test_the_text_of_a_formula_is_read_as_text(latex):
    result = latex(
        r"\[ \text{if \code{a} is in \R\footnote{Or $\R^2$.}}"
        r"\begin{cases*} 1 & if $x$\end{cases*}\]",
        r"\newcommand{\code}[1]{{\small\texttt{#1}}}\newcommand{\R}{\ensuremath{\mathbb{R}}}",
    )
    assert result.notes == [] and r"is in $\mathbb{R}$}" in result.text
    assert "Or" in result.words()


def test_a_work_that_is_only_listed_is_kept_with_the_macros_in_it(latex):
    works = r"@book{a, author={Ann Bell}, title={On \own}, year=2001}"
    works += "\n@misc{b, note={A survey}}"
    result = latex(r"\nocite{*}\bibliography{w}", r"\def\own{lines}", **{"w.bib": works})
    assert "On lines" in result.words() and "A survey" in result.words()


def test_what_is_not_understood_does_not_take_the_rest_with_it(latex):
    result = latex(
        "\\ifodd1 One.\\fi \\ifnumless{1}{2}{Two.}{} \\[ x\n\n"
        r"\begin{art}\draw;\end{art} \begin{tabularx}{5cm}{>{$}l<{$}X} y & z \end{tabularx}"
        r"\section{Three}\section{Four}",
        r"\newenvironment{art}{\begin{center}\begin{tikzpicture}}{\end{tikzpicture}\end{center}}",
    )
    assert result.text.endswith("<td>$y$</td><td>z</td></tr>\n</table>\n\n## Three\n\n## Four\n")
    assert "One." in result.words() and "Two." in result.words() and len(result.notes) == 2


def test_subfigures_are_parts(latex):
    part = (
        r"\begin{subfigure}{.4\textwidth}\includegraphics[width=\linewidth]{a}"
        r"\caption{%s}\label{%s}\end{subfigure}"
    )
    result = latex(
        r"\begin{figure}" + part % ("Left", "l") + part % ("Right", "r") + r"\caption{Both}"
        r"\end{figure} See \cref{r}.",
        **{"a.png": picture()},
    )
    assert "::: figure {#fig-r width=40%}" in result.text
    assert "See Figure 1.1b." in result.words()


def test_lines_of_a_formula_keep_their_numbers(latex):
    result = latex(
        r"\be a \ee \begin{align} b &= 1 \label{b}\\ &> 2 \nonumber\\ c &= 3 \label{c}\end{align}"
        r"\[ \v \stackrel{\eqref{b}}{=} d \] \renewcommand{\v}{w} $\v$ By \eqref{c}.",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\renewcommand{\v}{u}",
    )
    assert "By (1.3)." in result.words() and "$w$ By" in result.text


def test_listings_and_algorithms(latex):
    result = latex(
        "\\begin{lstlisting}[language=Python]\nif a % 2:\n    b = '{{ $ }}'\n\\end{lstlisting}"
        r"\begin{algorithm}\caption{Halving}\begin{algorithmic}[1]\While{$n > 1$}\State halve"
        r"\EndWhile\end{algorithmic}\end{algorithm}"
    )
    assert "```python\nif a % 2:\n    b = '{{ $ }}'\n```" in result.text
    assert '::: algorithm {title="Halving"}\n- **while** $n > 1$ **do**\n  - halve\n' in result.text


def test_a_typed_bibliography_becomes_entries(latex):
    result = latex(
        r"\cite{k} \begin{thebibliography}{9}\bibitem{k} A. Bell and C. Dunn, \emph{Lines},"
        r" Some Press, 1999.\end{thebibliography}"
    )
    assert "(Bell and Dunn 1999)" in result.words() and "Some Press" in result.words()


def test_a_declared_encoding_is_read_and_a_missing_one_is_asked_for(through_pandoc):
    body = "Това е и ще е за нас."
    declared = document(body, r"\usepackage[cp1251]{inputenc}").replace("\n", "\r\n")
    assert body in through_pandoc({"a.tex": declared.encode("cp1251")}).text
    with pytest.raises(Mistake, match="not UTF-8"):
        through_pandoc({"b.tex": document(body).encode("cp1251")})


@pytest.mark.parametrize("body", [r"\newcommand{\a}{x\a}\a", r"\input{notes}"])
def test_what_never_ends_is_refused(latex, monkeypatch, body):
    monkeypatch.setattr("polycop.importing.latex.expansion.MAX_COMMANDS", 2000)
    with pytest.raises(Mistake, match=r"without end|deep"):
        latex(body)


@pytest.mark.parametrize(("said", "cause"), [(None, "need pandoc"), ("pandoc 2.9.2", "too old")])
def test_pandoc_must_be_there_and_recent(tmp_path, monkeypatch, said, cause):
    if said:
        (tmp_path / "pandoc").write_text(f"#!/bin/sh\necho {said}\n")
        (tmp_path / "pandoc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Mistake, match=cause) as raised:
        pandoc.program.__wrapped__()
    assert "pandoc.org/installing" in raised.value.problems[0].hint


@pytest.mark.parametrize(
    "line", [r"\input parts/one.tex", "\\input parts/one\r", r"%\input parts/one"]
)
def test_a_main_file_may_input_without_braces(through_pandoc, line):
    preamble = r"\newcommand{\aside}[1]{}\newcommand{\tool}{a ruler}"
    files = {"parts/one.tex": r"Take \tool.\aside{SECRET}", "book.tex": document(line, preamble)}
    result = through_pandoc(files)
    assert result.text.endswith("\nTake a ruler.\n") and not result.notes


def test_a_missing_preamble_is_named_as_the_cause(through_pandoc):
    assert "TeX root" in through_pandoc({"one.tex": r"Take \tool."}).notes[0]


def test_older_habits_leave_no_debris(latex):
    result = latex(
        r"""\title{T}\begin{section}{Rings}\afterpage{\clearpage}\tikzstyle{a}+=[draw, b={[c]}]
\tikzstyle every node=[red] Say \og yes\fg{}. $a\enskip b$\end{section}"""
    )
    assert result.text.endswith("## Rings\n\nSay « yes ». $a\\enspace b$\n")
    assert not result.notes


def test_a_figure_with_an_empty_caption_keeps_its_number(latex):
    result = latex(
        r"See Figure~\ref{f}.\begin{figure}\includegraphics{a}\caption{}\label{f}\end{figure}",
        **{"a.png": picture()},
    )
    assert "See @fig-f." in result.text and len(re.findall(r"Figure\s1\.1", result.words())) == 2
    assert "needs a caption" in result.notes[0]


def test_pictures_of_several_widths_keep_their_rows(latex):
    pictures = "".join(rf"\includegraphics[width={w}\linewidth]{{a}}" for w in (0.5, 0.5, 0.6))
    result = latex(
        rf"\begin{{figure}}{pictures}\caption{{Steps.}}\end{{figure}}", **{"a.png": picture()}
    )
    assert 'layout="[[50, 50], [-20, 60, -20]]"' in result.text and "Steps." in result.words()


def test_a_thick_rule_ends_a_header_and_lost_colours_are_listed(latex):
    result = latex(
        r"""\begin{tabular}{ll}\cellcolor{red}a & b \\ \noalign{\hrule height 2pt} c & d \\
\hline \cellcolor[gray]{.8} e & f\end{tabular}"""
    )
    assert result.text.endswith("| a | b |\n|---|---|\n| c | d |\n| e | f |\n")
    assert len(result.notes) == 1 and "colours" in result.notes[0]


def test_a_longer_label_is_like_the_block_that_it_names(latex):
    result = latex(
        r"\begin{a}One.\end{a}\begin{b}Two.\end{b}",
        r"\newtheorem{a}{Quick exercises}\newtheorem{b}{General solution}",
    )
    assert re.findall(r'like = "(\w+)"', result.file("content/course.toml")) == [
        "exercise",
        "theorem",
    ]


def test_pictures_with_no_description_are_listed_once(latex):
    result = latex(r"\includegraphics{a}\par\includegraphics{a}", **{"a.png": picture()})
    assert len(result.notes) == 1 and "no description" in result.notes[0]


def test_a_proof_whose_title_says_so_is_labelled_once(latex):
    result = latex(
        r"\begin{proof}[Proof of the lemma]It is so.\end{proof}\begin{proof}[Sketch]Too.\end{proof}"
    )
    assert re.search(r"(?<!Proof )Proof of the lemma It is so.*Proof Sketch Too", result.words())


def test_a_command_on_a_line_of_its_own_ends_no_paragraph(latex):
    result = latex("One\n\\index{one}\ntwo\n\\input{a}\nfour.\n\nFive.", **{"a.tex": "three\n"})
    assert result.text.endswith("\nOne two three four.\n\nFive.\n")
