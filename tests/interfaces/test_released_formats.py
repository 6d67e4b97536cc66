"""The files in `released/` were written with version 0.1.0: claims files 1, and JSON results of schema 1."""

import json
from pathlib import Path

from regretless import check_all, read_claims, read_results, write_report
from regretless.checking.saved import encode
from regretless.kernel import normal

RELEASED = Path(__file__).parent / "released"


def contains(new, old):
    if isinstance(old, dict):
        texts = ("given", "show", "text")  # they are for people, and follow the printer
        return all(contains(new[key], value) for key, value in old.items() if key not in texts)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == old


def test_saved_results_open_whole(tmp_path):
    results = read_results(RELEASED / "results.json")
    saved = json.loads((RELEASED / "results.json").read_bytes())["results"]
    assert contains([encode(result) for result in results], saved)
    write_report(results, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size


def test_a_claims_file_keeps_its_meaning_where_its_names_have_become_words():
    then = read_results(RELEASED / "results.json")[:3]
    for claim, result in zip(read_claims(RELEASED / "claims.toml"), then, strict=True):
        assert normal(claim.statement.formula) is normal(result.statement.formula)
    assert [now.verdict for now in check_all(RELEASED / "claims.toml")] == [result.verdict for result in then]
