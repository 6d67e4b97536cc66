"""Files, macros and layout: what is read, from where, and what is refused."""

import pytest

from regretless.errors import BadInput
from regretless.paper import read_paper


@pytest.mark.parametrize(
    "definition, use",
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a + b}"),
        (r"\newcommand\sq[2][2]{(#2)^#1}", r"\sq{a + b}"),
        (r"\def\sq#1;{(#1)^2}", r"\sq a + b;"),
        (r"\def\first{(a + b)} \let\second\first \def\first{c}", r"\second^2"),
        (r"\DeclarePairedDelimiter{\p}{(}{)}", r"\p*{a + b}^2"),
        (r"\DeclarePairedDelimiter{\p}{(}{)}", r"\p[\big]{a + b}^2"),
        (r"\NewDocumentCommand{\p}{s m}{\IfBooleanTF{#1}{(#2)^2}{#2}}", r"\p*{a + b}"),
        (r"\newif\iflong \iflong \def\p{c} \else \def\p{(a + b)^2} \fi", r"\p"),
    ],
)
def test_a_macro_is_written_out(links, definition, use):
    assert links(rf"{definition} \[ {use} \ge 0 \]") == ["(a + b)^2 ≥ 0"]


@pytest.mark.parametrize(
    "display",
    [
        r"\[ a + b \le c \le d \]",
        r"\[ a + b \mkern-3mu \mathop{\le}\limits^{\text{C.S.}} \kern 1.5em c \le d \]",
        r"$$ a + b \le c \le d. $$",
        r"\begin{align*} a + b &\le c && \text{by convexity} \\ &\stackrel{(i)}{\le} d \end{align*}",
        r"\begin{eqnarray} a \nonumber \\ + b &\le& c \label{x} \\[2pt] &\le& d \end{eqnarray}",
        r"\begin{equation}\begin{split} a + {} \\ b \le {} & c \\ \le {} & d \end{split}\end{equation}",
        r"\newenvironment{steps}{\begin{gather}}{\end{gather}} \begin{steps} a + b \le c \le d \end{steps}",
        r"\[ \underbrace{a + b}_{x} ≤ c ≤ d \qquad \forall a > 0 \]",
    ],
)
def test_a_chain_is_the_same_in_every_layout(links, display):
    assert links(display) == ["a + b ≤ c", "c ≤ d"]


def test_a_link_is_where_its_relation_sign_is(write):
    write(r"\def\le{\leqslant}", "own.sty")
    chapter = write("% a < b\n\\begin{align}\na\n&\\le b \\\\\n\n&< c\n\\end{align}", "parts/one.tex")
    main = write("\\usepackage{own}\\begin{document}\\input{parts/one}\\iffalse \\[ x < y \\] \\fi\\end{document}")
    assert [link.place for link in read_paper(main)] == [f"{chapter}:4", f"{chapter}:6"]


def test_a_preamble_gives_its_macros_and_not_its_text(write):
    preamble = write(r"\def\half{\frac12} \begin{document} \[ x < y \] \end{document}", "elsewhere/main.tex")
    assert [str(link.relation) for link in read_paper(write(r"\[ \half < 1 \]", "a/b.tex"), [preamble])] == ["1/2 < 1"]


@pytest.mark.parametrize("name", ["../secret", "link", "ABSOLUTE"])
def test_nothing_outside_the_folder_is_read(write, name):
    secret = write(r"\[ s < t \]", "secret.tex")
    paper = write(rf"\input{{{name.replace('ABSOLUTE', str(secret))}}}", "folder/paper.tex")
    (paper.parent / "link.tex").symlink_to(secret)
    [link] = read_paper(paper)
    assert link.relation is None and "not a file in the paper's folder" in link.fault


@pytest.mark.parametrize(
    "text, cause",
    [
        (r"\def\a{\a\a} \a", r"paper.tex:1: \\a expands without end"),
        (r"\def\a{\a} $\a$", "expands without end"),
        (r"\input{paper}", "includes itself"),
        ("x" * 5_000_001, "over the limit of 5 MB"),
        ("% regretless: assume x > 0", "paper.tex:1: after `regretless:` write"),
        ("% regretless: given x >", "paper.tex:1: in this `regretless:` comment"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(write, text, cause):
    with pytest.raises(BadInput, match=cause):
        read_paper(write(text))


@pytest.mark.parametrize(
    "broken", [r"a \otimes b < c", "(a < b]] < c", "{" * 99 + "a < b" + "}" * 99, r"\frac{a}{} < b"]
)
def test_an_unreadable_formula_costs_only_itself(links, broken):
    found = links(rf"\[ {broken} \] Next, \[ x < y. \]")
    assert found[-1] == "x < y" and len(found) > 1


def test_markdown_has_displays_but_not_in_code(links):
    text = "# 50% of $5\n\n```\n$$ a < b $$\n```\n\n**Lemma 1.** Let $x > 0$. Then\n$$\nx < 2x.\n$$\n"
    assert links(text, "notes.md") == ["x < 2 x"]
