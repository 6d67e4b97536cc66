"""Every `@theorem` that runs is checked exactly once, as it stood when it was written."""

import importlib
import json
import sys
import textwrap

import pytest

from regretless import BadInput, check_all
from regretless.checking import imports
from regretless.checking.files import result_files
from regretless.checking.modules import Run
from regretless.checking.targets import discover

LANGUAGE = "from regretless.language import *\n"
AMGM = '@theorem("{}")\ndef amgm(x: Real, y: Real):\n    show({} * x * y <= x * x + y * y)\n'
FACTORY = "def make(c):\n" + textwrap.indent(AMGM.format("m{c}", "c").replace('("', '(f"'), "    ")


def constants(*targets):
    """The constant on the left of each theorem, read after every file is imported."""
    return [int(task.load().statement.conclusion.args[0].args[0].args[0].data) for task in discover(targets)]


@pytest.mark.parametrize(
    ("before", "constant", "after"),
    [
        ("C = 3", "C", "C = 2"),
        ("C = 3", "C", "del C"),
        ("C = [3]", "C[-1]", "C.append(2)"),
        ("C = {'c': [3]}", "C['c'][0]", "C['c'][0] = 2"),
        ("C = {3}", "min(C)", "C.add(2)"),
        ("C = {3: 0, 2: 0}", "next(iter(C))", "C[3] = C.pop(3)"),
        ("C = 3\ndef f():\n    return C", "f()", "C = 2"),
        ("def f():\n    return 3", "f()", "def f():\n    return 2"),
        ("C = 3", "f()", "def f():\n    return C\nC = 2"),
        ("def f(c=[3]):\n    return c", "f()[0]", "f()[0] = 2"),
        ("class K:\n    c = 3", "K.c", "K.c = 2"),
        ("class K:\n    c = 3\nk = K()", "k.c", "k.c = 2"),
        ("C = [3]\nclass K:\n    @property\n    def c(self):\n        return C[0]", "K().c", "C[0] = 2"),
        ("class K:\n    __slots__ = ['c']\nk = K()\nk.c = 3", "k.c", "k.c = 2"),
        ("import config", "config.C", "config.C = 2"),
        ("import config", "config.LIST[0]", "config.LIST[0] = 2"),
        ("import numpy\nC = numpy.array([3])", "int(C[0])", "C[0] = 2"),
        ("import types\nC = types.SimpleNamespace(c=3)", "C.c", "C.c = 2"),
        ("C = iter([3, 2])", "next(C)", "next(C)"),
        ("C = [3]\nlast = C.pop", "last()", "C.append(2)"),
        ("import random\nrandom.seed(1)", "random.randint(1, 9)", "random.seed(2)"),
        ("import functools\nC = [3]\nf = functools.cache(lambda: C[0])", "f()", "C[0] = 2"),
        ("", "abs(3)", "abs = lambda _: 2"),
    ],
)
def test_what_changes_below_a_theorem_does_not_change_it(write, before, constant, after):
    write("config.py", "C, LIST = 3, [3]")
    assert constants(write("late.py", f"{before}\n{AMGM.format('a', constant)}{after}\n")) == [3]


def test_a_setting_and_a_closure_are_read_as_they_stood(write):
    source = """
        C = 3
        class Setting:
            def __init__(self):
                self.c = C
        def family():
            for c in (1, 2):
                @theorem(f"a{c}")
                def amgm(s: "Setting", x: Real, y: Real):
                    show((s.c + c) * x * y <= x * x + y * y)
        family()
        C = 0
    """
    assert constants(write("family.py", source)) == [4, 5]


def test_reading_a_theorem_leaves_the_file_as_it_ended(write):
    [task] = discover([write("late.py", f"C = [3]\n{AMGM.format('a', 'C[-1]')}C.append(2)\n")])
    task.load()
    with task.origin.opened() as module:
        assert module.C == [3, 2]


def test_theorems_from_a_loop_a_list_and_another_files_factory_all_get_their_own_verdicts(write, tmp_path):
    write("factory.py", FACTORY)
    write("a.py", "import factory\n[factory.make(c) for c in (1, 4)]\n")
    write("b.py", "for c in (3, 2):\n" + textwrap.indent(AMGM.format("b{c}", "c").replace('("', '(f"'), "    "))
    verdicts = {result.id: result.verdict for result in check_all(tmp_path, tmp_path / "b.py")}
    assert verdicts == {"m1": "proved", "m4": "refuted", "b3": "refuted", "b2": "proved"}


def test_a_function_name_may_be_used_twice_but_an_id_may_not(write):
    assert constants(write("a.py", AMGM.format("a", 2) + AMGM.format("b", 3))) == [2, 3]
    for source in (AMGM.format("a", 2) + AMGM.format("a", 3), FACTORY + "make(2), make(2)"):
        with pytest.raises(BadInput, match="the id (a|m2) is taken"):
            check_all(write("twice.py", source))


def test_each_file_has_its_own_helpers(write, tmp_path, monkeypatch):
    for folder, constant in (("a", 2), ("b", 3), ("elsewhere", 4)):
        write(f"{folder}/common.py", f"C = {constant}")
    write("a/first.py", "import common\ncommon.C = 1\n" + AMGM.format("a1", "common.C"))
    write("a/second.py", "from common import C\n" + AMGM.format("a2", "C"))
    write("b/first.py", AMGM.format("b", "__import__('common').C"))
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    ours, path = importlib.import_module("common"), list(sys.path)
    try:
        assert constants(tmp_path) == [1, 2, 3]
        assert sys.modules["common"] is ours and sys.path == path
    finally:
        del sys.modules["common"]


def test_an_edit_is_seen_at_once_although_the_file_was_imported(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write("my_helper.py", "C = 2")
    file = write("my_lemma.py", "from my_helper import C\n" + AMGM.format("a", "(C + 0)"))
    importlib.import_module("my_lemma")
    try:
        assert [result.verdict for result in check_all(file)] == ["proved"]
        write("my_helper.py", "C = 3")
        assert [result.verdict for result in check_all(file)] == ["refuted"]
        file.write_text(file.read_text().replace("C + 0", "C + 1"))
        assert constants(file) == [4]
    finally:
        del sys.modules["my_lemma"], sys.modules["my_helper"]


def test_the_library_is_imported_again_only_once_it_is_edited(monkeypatch):
    def three_point():
        return discover(["bregman.three_point"])[0].load()

    monkeypatch.setattr(imports, "STARTED", float("inf"))
    first = three_point()
    assert three_point() is first
    monkeypatch.setattr(imports, "STARTED", 0)
    assert three_point() is not first and three_point().statement == first.statement
    assert getattr(sys.modules[first.module], first.name) is first


def test_a_folder_stands_for_the_files_that_make_theorems_and_for_no_script(write, tmp_path):
    write("factory.py", FACTORY)
    write("words.py", LANGUAGE)
    holders = {
        "aliased.py": "from regretless.language import theorem as lemma\nlemma('a')(print)",
        "by_factory.py": "from factory import make as build\nlist(map(build, [1]))",
        "guarded.py": "import regretless.language as r\nif True:\n    @r.theorem('a')\n    def a(): ...",
        "second_hand.py": "from words import *\n@theorem('a')\ndef a(): ...",
        "test_lemmas.py": LANGUAGE + AMGM.format("a", 2),
    }
    scripts = {
        "loop.py": LANGUAGE + "for theorem in results:\n    print(theorem, theorem.erratum())",
        "main_only.py": "from factory import make\nif __name__ == '__main__':\n    make(1)",
        "test_inner.py": LANGUAGE + "def test_it():\n    theorem('a')(print)",
        "unrelated.py": "from sage import theorem\n@theorem('a')\ndef a(): ...",
        "uses_one.py": "from regretless import check\nfrom test_lemmas import amgm\nprint(check(amgm).theorem)",
    }
    for name, text in (holders | scripts).items():
        (tmp_path / name).write_text(text)
    assert [path.name for path in result_files(tmp_path)] == list(holders)


def test_one_result_of_a_file_can_be_named(write, claims):
    file = write("a.py", AMGM.format("mine.a", 1) + AMGM.format("mine.a.b", 2).replace("amgm", "second"))
    assert constants(f"{file}:mine.a") == [1] and constants(f"{file}::mine") == [1, 2]
    assert constants(f"{file}:second") == [2]
    assert [task.id for task in discover([f"{claims(one='x > 0', two='x < 0')}:two"])] == ["two"]
    with pytest.raises(BadInput, match="no result `mine.b`"):
        discover([f"{file}:mine.b"])


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [("raise SystemExit(0)", "exits"), ("import os; os._exit(7)", "exits"), ("while True: pass", "still run")],
)
def test_code_that_exits_or_never_ends_is_named_and_hides_nothing_else(write, tmp_path, trouble, cause):
    write("a.py", f"{trouble}\n" + AMGM.format("a", 2))
    write("b.py", AMGM.format("b", 2) + f"    {trouble}\n" + AMGM.format("c", 2))
    top, body, fine = discover([tmp_path], Run(timeout=1))
    for task, place in ((top, "a.py:2"), (body, "b.py:5")):
        with pytest.raises(BadInput, match=f"{place}: it (is )?{cause}"):
            task.load()
    assert fine.load().id == "c"


def test_pytest_checks_the_theorems_of_a_test_file_and_each_result_once(run, write):
    write("test_mine.py", AMGM.format("false", 3) + "def test_other(): ...\n")
    write("lemmas/a.py", AMGM.format("true", 2))
    write("lemmas/b.py", AMGM.format("true", 3))
    write("test_all.py", "from regretless.pytest_plugin import Results\nagain = Results('lemmas/a.py')\n")
    printed = run("pytest", "--proof-suggestions", "0").stdout
    assert "2 failed, 2 passed" in printed and "false: REFUTED" in printed and "the id true is taken" in printed


def test_nothing_that_a_file_prints_gets_into_the_json(run, write):
    noise = "import atexit, os\nos.system('echo noise')\natexit.register(os.write, 1, b'noise')\n"
    done = run("regretless", "check", write("a.py", noise + AMGM.format("a", 2)), "--json")
    assert json.loads(done.stdout)["results"][0]["verdict"] == "proved" and done.stderr.count("noise") == 2
