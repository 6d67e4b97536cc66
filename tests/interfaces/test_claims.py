import random
import re
from pathlib import Path

import pytest

from regretless.checking.claims import read_claims
from regretless.errors import BadInput
from regretless.terms import lower
from regretless.terms.parse import parse
from regretless.terms.text import to_text

GOOD = '''[[claim]]
name = "simplex"
let = { p = "real[n]", n = "int", "η" = "real" }
given = ["n >= 1", "η > 0"]
show = """
  sum(p[i]^2 for i in range(n))
    ≥ −η"""
expect = "true"
witness = { n = 2, p = ["1/3", 0.1], "η" = "sqrt(2)" }
'''


def read(tmp_path, text):
    path = tmp_path / "a.claims.toml"
    path.write_bytes(text.encode())
    return read_claims(path)


def test_a_claim_is_read_whole(tmp_path):
    [claim] = read(tmp_path, "# a comment\n" + GOOD)
    assert (claim.name, claim.expect, claim.place) == ("simplex", "true", f"{tmp_path}/a.claims.toml:2")
    assert to_text(claim.statement.conclusion) == "sum(p[i]**2 for i in range(n)) >= -η"
    assert [(v.name, list(map(to_text, v.shape))) for v in claim.statement.variables] == [
        ("p", ["n"]),
        ("n", []),
        ("η", []),
    ]
    assert claim.witness == {"p": ["1/3", "0.1"], "n": "2", "η": "sqrt(2)"}


def test_a_file_saved_on_windows_means_the_same(tmp_path):
    assert read(tmp_path, "\ufeff" + GOOD.replace("\n", "\r\n")) == read(tmp_path, GOOD)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("given", "givens", ":1: claim 'simplex': unknown key `givens`; did you mean `given`?"),
        ('"η > 0"', '"eta > 0"', ":1: claim 'simplex': given[1]: `eta` is not declared"),
        ("p[i]", "p[i, i]", "show: `p` is a vector of size n, so it does not take 2 indices"),
        ('name = "simplex"', "", ":1: claim 1: `name` is missing"),
        ('"int"', '"integer"', "let n: `integer` is not a type"),
        ("real[n]", "real[m]", "let p: `m` is not declared"),
        ('"true"', '"yes"', "`expect` is 'yes', but must be one of"),
        ('["n >= 1", "η > 0"]', '"n >= 1"', "`given` must be a list"),
        ('"n >= 1"', '"n + 1"', "given[0]: expected a condition"),
        ("sqrt(2)", "n", "witness: η: `n` is not declared"),
        ("n = 2,", "m = 2,", "witness: `m` is not declared"),
        ('["1/3", 0.1]', '"1/3"', "witness: p: expected a list"),
        ('"η" = "real"', 'η = "real"', "TOML allows 'η' only between plain double quotes"),
        ("[[claim]]", "[claim]", "in double brackets"),
        ("[[claim]]", "[[claims]]", "unknown key `claims`"),
        ('"simplex"', '"simplex', "line 2"),
        (GOOD, "# nothing\n", "the file has no claims"),
        (GOOD, GOOD + GOOD, ":10: claim 'simplex': duplicate name"),
        (GOOD, "a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:25],
)
def test_a_fault_is_named_with_file_place_and_cause(tmp_path, old, new, cause):
    with pytest.raises(BadInput, match=re.escape(cause)) as caught:
        read(tmp_path, GOOD.replace(old, new))
    assert str(caught.value).startswith(f"{tmp_path}/a.claims.toml:")


def test_every_faulty_claim_is_reported_at_once(tmp_path):
    with pytest.raises(BadInput, match=r"(?s)'first'.*'second'"):
        read(tmp_path, "".join(f'[[claim]]\nname = "{name}"\n' for name in ("first", "second")))


def test_a_damaged_file_is_read_or_refused_cleanly(tmp_path):
    rng = random.Random(0)
    values = [
        "1",
        "true",
        "[]",
        "{}",
        '[["x"]]',
        "1.5",
        "nan",
        "1979-05-27",
        '""',
        "{ n = [1] }",
        "1e99999999999999999999",
    ]
    refused = 0
    for _ in range(600):
        spots = list(re.finditer(r'"[^"\n]+"|\[.*\]|\{.*\}|\w+|.', GOOD))
        spot = rng.choice(spots)
        try:
            read(tmp_path, GOOD[: spot.start()] + rng.choice([*values, "", rng.choice(spots)[0]]) + GOOD[spot.end() :])
        except BadInput:
            refused += 1
    assert 300 < refused < 600


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[2] / "benchmarks/claims").glob("*.toml")), ids=lambda p: p.name
)
def test_the_benchmark_claims_print_and_parse_back(path):
    for claim in read_claims(path):
        for formula in (*claim.statement.hypotheses, claim.statement.conclusion):
            assert lower(parse(to_text(formula), claim.statement.variables)) is lower(formula)
