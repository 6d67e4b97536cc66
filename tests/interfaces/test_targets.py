"""Library ids and prefixes, on a small library put in the place of the real one."""

import sys

import pytest

from regretless import BadInput
from regretless.checking import modules
from regretless.checking.targets import discover


@pytest.fixture
def library(write, tmp_path, monkeypatch):
    stated = {"md/steps": ["md.step", "md.step_size"], "md/regret": ["md.regret", "errata.md.regret"], "mts": ["mts.a"]}
    for module, ids in stated.items():
        text = "".join(f'@theorem("{id}")\ndef f{k}(x: Real):\n    show(x >= x)\n' for k, id in enumerate(ids))
        write(f"shelf/{module}.py", text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(modules, "LIBRARY", "shelf")
    modules.library_folder.cache_clear()
    yield tmp_path / "shelf"
    modules.library_folder.cache_clear()
    for name in [name for name in sys.modules if name.split(".")[0] == "shelf"]:
        del sys.modules[name]


def ids(*targets):
    return [task.id for task in discover(targets)]


def test_ids_and_prefixes_select_results(library):
    assert ids() == ["mts.a", "md.regret", "errata.md.regret", "md.step", "md.step_size"]
    assert ids("md") == ids("md.") == ["md.regret", "md.step", "md.step_size"]
    assert ids("md.step") == ["md.step"]
    assert ids("md.st") == ["md.step", "md.step_size"]
    assert ids("errata") == ["errata.md.regret"]
    assert ids(library / "mts.py", "mts") == ["mts.a"]


def test_one_id_imports_only_its_own_file(library):
    assert ids("md.regret") == ["md.regret"]
    assert not {"shelf.mts", "shelf.md.steps"} & set(sys.modules)


def test_a_misspelt_id_gets_a_suggestion(library):
    with pytest.raises(BadInput, match="did you mean `md.regret`"):
        ids("md.regert")


def claims_using(tmp_path, **using):
    tables = (f'[[claim]]\nname = "{name}"\nshow = "1 > 0"\nusing = {used}\n' for name, used in using.items())
    (tmp_path / "a.toml").write_text("".join(tables))
    return discover([tmp_path / "a.toml"])


def test_a_claim_uses_its_neighbours_and_the_library(tmp_path):
    first, _ = claims_using(tmp_path, first=["second", "bregman.three_point"], second=[])
    assert list(first.load().script.lemmas) == ["second", "bregman.three_point"]


@pytest.mark.parametrize(
    ("using", "cause"),
    [
        ({"a": ["b"], "b": ["a"]}, "goes in a circle"),
        ({"a": ["a"]}, "a uses a"),
        ({"a": ["secnod"], "second": []}, "did you mean `second`"),
        ({"a": ["bregman"]}, "names several results"),
    ],
)
def test_what_a_claim_is_using_must_be_one_other_result(tmp_path, using, cause):
    with pytest.raises(BadInput, match=cause):
        claims_using(tmp_path, **using)[0].load()
