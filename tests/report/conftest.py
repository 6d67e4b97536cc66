import os
import shutil
from html.parser import HTMLParser

import pytest

from regretless.checking.claims import read_statement
from regretless.result import Counterexample, Evidence, Result, StepResult
from regretless.terms import Step

_FORMS = {
    "mfrac": "{{{{{0}}}/{{{1}}}}}",
    "msqrt": "√{{{0}}}",
    "mover": "{0}{1}",
    **dict.fromkeys(("msub", "munder"), "{0}_{{{1}}}"),
    "msup": "{0}^{{{1}}}",
    **dict.fromkeys(("msubsup", "munderover"), "{0}_{{{1}}}^{{{2}}}"),
    "mtr": "{0} {1};",
}


class _Linear(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [[]]

    def handle_starttag(self, tag, attrs):
        if tag != "wbr":
            self.open.append([])

    def handle_endtag(self, tag):
        children = self.open.pop()
        form = _FORMS.get(tag)
        if form and len(children) != form.count("{0}") + form.count("{1}") + form.count("{2}"):
            raise ValueError(f"<{tag}> has {len(children)} children")
        self.open[-1].append("" if tag == "style" else form.format(*children) if form else "".join(children))

    def handle_data(self, data):
        self.open[-1].append(data)


def _linear(html):
    parser = _Linear()
    parser.feed(str(html))
    (text,) = parser.open
    return " ".join("".join(text).split())


@pytest.fixture
def linear():
    """MathML on one line, much as TeX writes it."""
    return _linear


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("chromium and chromedriver are not both on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in [*flags.split(), "disable-sync", *["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


@pytest.fixture(scope="session")
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("firefox and geckodriver are not both on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


@pytest.fixture(scope="session")
def results():
    """One result of each kind. The verdicts are made up: these tests are of the page."""
    true, false = read_statement("x**2 >= 0", infer=True), read_statement("x**2 >= x", infer=True)
    long = read_statement(" + ".join(f"sqrt(x**2 + {k})/{k}" for k in range(2, 30)) + " >= 0", infer=True)
    step = StepResult(Step(true.conclusion, reasons=("base.lemma",), place="a.py:3"), "proved", Evidence(7, "0.25"))
    book = "Author, A book, chapter {}".format
    proof = {"steps": (step,), "uses": ("base.lemma", "base.classic"), "cites": ("base.classic",)}
    point = Counterexample({"x": "1/2"}, ("1/4", "1/2"))
    return [
        Result("late.main", "proved", True, true, "The main bound.", book(10), place="a.py:1", headline=True, **proof),
        Result("early.guess", "tested", True, long, "A walrus.", book(2), place="b.py:1", evidence=Evidence(1200, "3")),
        Result("base.lemma", "proved", True, true, place="c.py:1", axioms=("inverse",)),
        Result("base.classic", "cited", True, true, place="c.py:9"),
        Result(
            "errata.late.main", "refuted", True, false, expect="false", corrected_by="late.main", counterexample=point
        ),
        Result("wrong", "refuted", False, false, place="my claims.toml:4", counterexample=point, seed=5),
        Result("broken.py", "unknown", False, reason="line 3: it cannot be read", bad_input=True),
    ]
