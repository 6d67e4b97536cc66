"""What the page says, and in what order."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest

from regretless.checking.api import check
from regretless.checking.saved import decode, encode
from regretless.checking.summary import explain
from regretless.checking.targets import discover
from regretless.errors import BadInput
from regretless.kernel import AXIOMS
from regretless.report import graph_layout, render, result_html, statement_html
from regretless.report.statements import subscripted
from regretless.result import Counterexample, Evidence, Result


def card(page, id):
    return re.search(rf'<article id="r-{re.escape(id)}".*?</article>', page, re.DOTALL)[0]


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def test_failures_come_first_then_chapters_in_the_order_of_their_source(results):
    page = render(results)
    order = ["wrong", "broken.py", "base.lemma", "base.classic", "early.guess", "late.main", "errata.late.main"]
    assert re.findall(r'<article id="r-([^"]*)"', page) == order
    assert "Fail: 2 of 7 results do not pass" in words(page)


def test_a_lemma_without_a_source_stays_with_its_file(results):
    lemma = replace(results[2], id="late.step", place="a.py:0")
    page = render([results[1], lemma, results[0]])
    assert re.findall(r'<article id="r-([^"]*)"', page) == ["early.guess", "late.step", "late.main"]


def test_paths_are_shown_from_the_working_folder(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = render([replace(results[-1], place=f"{tmp_path}/mine.py:3", reason=f"{tmp_path}/mine.py:4: it breaks")])
    assert "mine.py:4: it breaks" in page
    assert str(tmp_path) not in page


def test_the_page_passes_only_if_there_are_results_and_all_pass(results):
    assert "Pass: all 5 results" in words(render(results[:5]))
    assert "Pass" not in render([]) and "No results were checked" in render([])


def test_a_card_says_what_it_rests_on_and_what_uses_it(results):
    page = render(results, AXIOMS)
    main = words(card(page, "late.main"))
    assert "given 1 cited theorem" in main
    assert "Rests onbase.lemma, base.classic (cited)" in main
    assert "by base.lemma 7 points, slack 0.25" in main
    assert "Used bylate.main" in words(card(page, "base.lemma"))
    assert "1,200 instances tried; least slack 3" in words(card(page, "early.guess"))
    assert "regretless check &#39;my claims.toml&#39; --seed 5" in card(page, "wrong")
    assert "inverse in 1 proof" in words(page)
    assert all(name in page.partition('id="trusted"')[2] for name in AXIOMS)


@pytest.mark.parametrize("id", ["early.guess", "base.classic"])
def test_what_is_not_proved_never_says_proved(results, id):
    assert "proved" not in card(render(results), id)


def test_a_second_opinion_that_was_not_given_is_not_agreement(results):
    opinions = ["it expands", "not checked: too hard", "it expands"]
    steps = tuple(replace(results[0].steps[0], evidence=Evidence(1, None, text)) for text in opinions)
    text = words(render([replace(results[0], steps=steps)]))
    assert text.count("SymPy agrees") == 2
    assert "Steps 1, 3: it expands Step 2: not checked: too hard" in text


def test_subscripts_are_set_in_prose_but_not_in_ids():
    assert subscripted("x_t < x_{t+1}: md.one_step") == "x<sub>t</sub> &lt; x<sub>t+1</sub>: md.one_step"


def test_an_erratum_shows_the_slip_the_counterexample_and_the_correction(results):
    text = words(card(render(results), "errata.late.main"))
    assert re.search(r"As transcribed.*x2≥x.*Certified counterexample x=1/2.*Correction: late.main.*x2≥0", text)


def test_the_first_screen_says_what_rests_on_citations_and_what_are_errata(results):
    summary = words(render(results[:5]).partition('id="summary"')[2].partition("</header>")[0])
    assert "proved 1 of them given cited theorems" in summary
    assert "refuted 1 an erratum" in summary


def test_a_process_in_a_counterexample_is_a_table_of_outcomes(results):
    point = Counterexample({"x": {"0, [], 0": "1/2", "0, [], 1": "1/3", "1, [1], 1": "1/4"}})
    html = card(render([replace(results[5], counterexample=point)]), "wrong")
    rows = [[words(cell) for cell in re.findall("<t[dh]>(.*?)</t[dh]>", row)] for row in html.split("<tr>")[1:]]
    assert rows[1:] == [["0", "(0, …)", "1/2", "1/3"], ["1", "(1, 0, …)", "", "1/4"]]
    assert "{" not in html


def test_a_counterexample_names_the_link_that_fails(linear):
    let = {"n": "int", "x": "real[n]"}
    result = check("all(0 <= x[i]**2 <= abs(x[i]) for i in range(n))", let=let, timeout=None)
    assert "fails     all(x[i]**2 <= abs(x[i]) for i in range(n))" in explain(result)
    assert "This fails:x_{i}^{2}≤|x_{i}| for all i<n" in linear(result_html(decode(encode(result))))


def test_an_id_in_a_note_is_a_link(results):
    html = card(render([replace(results[0], notes=("See base.lemma. Not other.lemma.",)), results[2]]), "late.main")
    assert 'See <a class="id" href="#r-base.lemma">base.lemma</a>. Not other.lemma.' in html


def test_the_map_has_every_topic(results):
    assert all(f"<title>{topic}: " in render(results[:5]) for topic in ("early", "late", "base"))


def test_a_long_report_is_packed_and_still_states_each_result_as_text(results):
    page = render([replace(results[1], id=f"many.{k}") for k in range(61)])
    assert "<math>" not in card(page, "many.7")
    assert "show   sqrt(x**2 + 2)/2 + " in card(page, "many.7")
    assert len(page) < 500_000


def test_every_link_has_one_target_even_when_ids_repeat(results):
    page = render([*results, *results, replace(results[0], id="late main")])
    anchors = re.findall(r' id="([^"]*)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(anchors)


def test_a_users_text_stays_text(results):
    text = '<img src=x onerror="alert(1)">{{ 7 * 7 }}</script>'
    fields = dict.fromkeys(("id", "description", "source", "place", "reason", "corrected_by", "expect"), text)
    lists = dict.fromkeys(("notes", "uses", "cites", "axioms", "warnings"), (text,))
    point = Counterexample({text: text, "x": [text]}, (text, f"≈ {text}"))
    page = render([replace(results[0], **fields, **lists, counterexample=point, passed=passed) for passed in (0, 1)])
    assert "<img" not in page
    assert page.count("</script>") == 1
    assert "&lt;img src=x onerror=" in page and "{{ 7 * 7 }}" in page


def test_saved_results_give_the_same_page(results):
    assert render([decode(encode(result)) for result in results]) == render(results)


def test_a_notebook_shows_a_result_as_mathematics(results):
    html = results[0]._repr_html_()
    assert "<math>" in html and "<script" not in html and "<html" not in html


def test_every_statement_and_proof_in_the_library_is_set(linear):
    texts = {}
    for task in discover():
        with suppress(BadInput):  # `pytest checks/` reports a result that cannot be read
            proposition = task.load()
            texts[task.id] = linear(statement_html(proposition.statement, proposition.steps))
    assert len(texts) > 50
    assert [id for id, text in texts.items() if "too long to set" in text or "#" in text] == []


def test_a_graph_runs_left_to_right_and_no_nodes_overlap():
    labels = {str(k): f"lemma {k}" for k in range(200)}
    edges = [(str(k // d), str(k)) for k in range(1, 200) for d in (2, 7)]
    nodes = graph_layout.draw(labels, edges).nodes
    assert all(nodes[source][0] + nodes[source][2] < nodes[target][0] for source, target in edges)
    assert all(a[0] != b[0] or abs(a[1] - b[1]) >= graph_layout.NODE_HEIGHT for a, b in combinations(nodes.values(), 2))


def test_only_implied_edges_are_left_out_and_cycles_are_drawn():
    assert graph_layout.without_shortcuts([("a", "b"), ("b", "c"), ("a", "c"), ("d", "c")]) == [
        ("a", "b"), ("b", "c"), ("d", "c"),
    ]  # fmt: skip
    cycle = [("a", "b"), ("b", "a")]
    assert list(graph_layout.draw({"a": "a", "b": "b"}, graph_layout.without_shortcuts(cycle)).edges) == cycle


def test_a_false_claim_in_one_variable_is_plotted_where_its_hypotheses_hold():
    result = check("x**2 >= x", given=["x >= 0"], timeout=None)
    assert all(sample.x >= 0 and sample.fails == (0 < sample.x < 1) for sample in result.curve)
    assert {sample.fails for sample in result.curve} == {True, False}
    assert sum(sample.is_witness for sample in result.curve) == 1
    assert all(part in render([result]) for part in ("Where it fails", ">value</text>"))


def test_an_integer_is_sampled_at_integers_and_two_variables_are_not_plotted():
    curve = check("2**n >= n**2", given=["n >= 0"], let={"n": "int"}, timeout=None).curve
    assert [sample.x for sample in curve if sample.fails] == [3]
    assert [sample.x for sample in curve][:6] == [0, 1, 2, 3, 4, 5]
    assert check("x >= y", timeout=None).curve == ()


def test_runs_are_drawn_only_for_the_librarys_own_results():
    (task,) = (task for task in discover(["budget.chebyshev"]) if task.id == "budget.chebyshev")
    assert render([Result(task.id, "proved", True, place=task.place)]).count("<figure") == 1
    assert "<figure" not in render([Result(task.id, "proved", True, place="mine.py:1")])
