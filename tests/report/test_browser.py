"""The page in Chromium."""

import pytest

from regretless.kernel import AXIOMS
from regretless.report import render


@pytest.fixture(scope="module")
def address(results, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render(results, AXIOMS), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    resize(browser, 1280)
    emulate(browser)
    browser.get("about:blank")
    browser.get(address)
    return browser


def resize(page, width):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def emulate(page, media="screen", scheme="light"):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})


def find(page, selector):
    return page.find_element("css selector", selector)


def shown(page):
    return [card.get_attribute("id") for card in page.find_elements("tag name", "article") if card.is_displayed()]


def brightness(element, property_):
    return sum(map(float, element.value_of_css_property(property_).partition("(")[2].split(",")[:3])) / 3


def test_it_loads_with_its_font_and_without_errors_or_requests(page):
    assert page.execute_async_script("document.fonts.ready.then(f => arguments[0]([...f].map(x => x.status)))") == [
        "loaded"
    ]
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.get_log("browser") == []


def test_the_first_screen_has_the_outcome_the_counts_and_the_failures(page):
    for selector in ("h1", ".counts", ".failures"):
        assert find(page, selector).rect["y"] + find(page, selector).rect["height"] < 800


def test_search_works_from_the_keyboard_and_escape_clears_it(page):
    find(page, "body").send_keys("/")
    page.switch_to.active_element.send_keys("WALRUS")
    assert shown(page) == ["r-early.guess"]
    assert find(page, "output").text == "1 of 7 results"
    page.switch_to.active_element.send_keys("\ue00c")
    assert len(shown(page)) == 7


def test_a_filter_gives_way_to_a_link_to_a_hidden_result(page):
    find(page, "button[value=proved]").send_keys(" ")
    assert shown(page) == ["r-base.lemma", "r-late.main"]
    find(page, 'article a[href="#r-base.classic"]:not(h3 a)').send_keys("\n")
    assert "r-base.classic" in shown(page)


def test_focusing_a_node_lights_what_it_rests_on(page):
    page.execute_script("arguments[0].focus()", find(page, 'details .graph a[href="#r-base.lemma"]'))
    lit = page.find_elements("css selector", ".graph a.lit")
    assert {node.get_dom_attribute("href") for node in lit} == {"#r-base.lemma", "#r-late.main"}


def test_nothing_overflows_a_phone_and_a_long_formula_wraps(page):
    resize(page, 360)
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    formula = find(page, '[id="r-early.guess"] .conclusion .formula')
    assert formula.get_property("scrollWidth") == formula.get_property("clientWidth")
    assert formula.rect["height"] > 200


def test_no_piece_of_a_formula_runs_into_the_next(page):
    overhangs = page.execute_script(
        """const right = (element) => element.getBoundingClientRect().right;
        return [...document.querySelectorAll("math")].map((math) => right(math.lastChild) - right(math))"""
    )
    assert max(overhangs) < 1


def test_verdicts_differ_without_colour(page):
    looks = {
        (badge.value_of_css_property("border-top-style"), badge.text[0])
        for badge in (find(page, f".counts .badge.{verdict}") for verdict in ("proved", "tested", "cited"))
    }
    assert looks == {("solid", "✓"), ("dashed", "≈"), ("dotted", "†")}


def test_dark_mode_is_dark_and_print_is_not(page):
    card = find(page, "article")
    emulate(page, scheme="dark")
    assert brightness(card, "background-color") < 50 < 200 < brightness(card, "color")
    emulate(page, "print", "dark")
    assert brightness(card, "color") < 50
    assert not find(page, "nav").is_displayed()


def test_printing_opens_every_proof_and_closes_it_again(page):
    proof = find(page, "details.proof")
    find(page, "details.proof summary").send_keys("\n")
    assert not proof.get_property("open")
    page.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert proof.get_property("open")
    page.execute_script("dispatchEvent(new Event('afterprint'))")
    assert not proof.get_property("open")
