import pytest

from regretless import check_all
from regretless.paper import read_paper


@pytest.fixture
def write(tmp_path):
    def write(text, name="paper.tex"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def links(write):
    """The relations of some LaTeX, as text."""
    return lambda text, name="paper.tex": [str(link.relation or link.fault) for link in read_paper(write(text, name))]


@pytest.fixture
def results(write):
    """Those of the links in a proof, after some text."""

    def results(proof, before=""):
        found = check_all(write(f"{before}\n\\begin{{proof}}\n{proof}\n\\end{{proof}}"), timeout=None)
        return [result for result in found if result.link.role == "proof"]

    return results


@pytest.fixture
def verdicts(results):
    return lambda proof, before="": [result.verdict for result in results(proof, before)]
