"""Finding things in a long report, and finding the way back, in Chromium and in Firefox."""

from dataclasses import replace

import pytest

from regretless.report import render

ENTER, ESCAPE, CONTROL = "\ue007", "\ue00c", "\ue009"


@pytest.fixture(scope="module")
def address(results, tmp_path_factory):
    main, _, lemma, *_ = results
    others = [replace(lemma, id=f"base.part{k}", description="It bounds the regret of descent.") for k in range(70)]
    named = [
        replace(lemma, id="md.regret.local", description="Mirror descent has small regret in a local norm."),
        replace(lemma, id="md.regret", description="The regret is at most the divergence."),
        replace(lemma, id="base.moment", description="Hoeffding’s lemma for sub-Gaussian laws."),
    ]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render([*results, *others, *named]), encoding="utf-8")
    return path.as_uri()


class Reader:
    def __init__(self, browser):
        self.browser = browser

    def run(self, script, *arguments):
        """After the page has drawn a few frames, in which it fills what has come near."""
        self.browser.execute_async_script(
            """const after = (frames) => frames ? requestAnimationFrame(() => after(frames - 1)) : arguments[0]();
            const ready = () => document.body.classList.contains("ready") ? after(4) : setTimeout(ready, 10);
            ready()"""
        )
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.run("return document.querySelector(arguments[0])", selector)

    def type(self, keys):
        self.find("input").send_keys(keys)

    def hits(self):
        return self.run("return [...document.querySelectorAll('#hits:not([hidden]) h3')].map((h) => h.textContent)")

    def top(self, selector):
        return self.run("return document.querySelector(arguments[0]).getBoundingClientRect().top", selector)


def card(id):
    return f'[id="r-{id}"]'


@pytest.fixture(params=["chromium", "firefox"])
def reader(request, address):
    browser = request.getfixturevalue(request.param)
    browser.set_window_size(1280, 900)
    browser.get("about:blank")
    browser.get(address)
    return Reader(browser)


def test_the_result_that_was_asked_for_comes_first(reader):
    firsts = {"mirror descent regret": "md.regret", "md.regret": "md.regret", "hoeffding's subgaussian": "base.moment"}
    for query, first in firsts.items():
        reader.type(ESCAPE + query)
        assert reader.hits()[0] == first
    reader.type(ESCAPE + "regretless")
    assert reader.hits() == []


def test_a_search_starts_at_the_first_hit_and_escape_returns_to_the_place(reader):
    reader.run("document.querySelector(arguments[0]).scrollIntoView()", card("base.part50"))
    before = reader.top(card("base.part50"))
    reader.find("body").send_keys("/")
    reader.browser.switch_to.active_element.send_keys("regret")
    assert 0 < reader.top("#hits li") < 150
    reader.type(ESCAPE)
    assert reader.top(card("base.part50")) == pytest.approx(before, abs=2)


def test_back_returns_to_the_place_and_then_to_the_search(reader):
    reader.type("main bound" + ENTER)
    assert reader.hits() == [] and 0 <= reader.top(card("late.main")) < 60
    reader.run("scrollBy(0, 120)")
    before = reader.top(card("late.main"))
    reader.find(f'{card("late.main")} .facts a[href="#r-base.lemma"]').click()
    assert 0 <= reader.top(card("base.lemma")) < 60
    assert reader.find(f"{card('base.lemma')} math")
    reader.browser.back()
    assert reader.top(card("late.main")) == pytest.approx(before, abs=2)
    reader.browser.back()
    assert reader.hits()[0] == "late.main"
    assert reader.find("input").get_property("value") == "main bound"


def test_a_link_opened_in_another_tab_leaves_this_one_alone(reader):
    from selenium.webdriver import ActionChains

    browser, first = reader.browser, reader.browser.current_window_handle
    reader.type("md.regret")
    ActionChains(browser).key_down(CONTROL).click(reader.find("#hits a")).key_up(CONTROL).perform()
    assert reader.hits()[0] == "md.regret" and "#" not in browser.current_url
    for other in set(browser.window_handles) - {first}:
        browser.switch_to.window(other)
        browser.close()
    browser.switch_to.window(first)


def test_what_rests_on_a_citation_can_be_listed(reader):
    reader.find("button[value=resting]").click()
    assert reader.hits() == ["late.main"]


def test_printing_fills_every_card(reader):
    assert reader.find("[data-part]")
    reader.run("dispatchEvent(new Event('beforeprint'))")
    assert not reader.find("[data-part]")
