"""The example paper, through the command line, JSON, the page and pytest."""

import json
import subprocess
import sys
from pathlib import Path

from regretless import check_all
from regretless.checking.links.papers import paper_tasks
from regretless.checking.saved import decode, encode
from regretless.report import render

EXAMPLE = Path(__file__).parents[2] / "examples" / "paper" / "descent.tex"


def run(*arguments, module="regretless", cwd=None):
    return subprocess.run([sys.executable, "-m", module, *map(str, arguments)], capture_output=True, text=True, cwd=cwd)


def test_the_example_has_its_two_slips_and_the_rest_is_proved():
    done = run("check", EXAMPLE, "--json", "--jobs", 1)
    results = json.loads(done.stdout)["results"]
    assert done.returncode == 1
    assert {each["line"]: each["verdict"] for each in results if not each["passed"]} == {26: "suspect", 48: "refuted"}
    assert all(each["file"] == str(EXAMPLE) and each["reading"] for each in results)
    assert [encode(decode(each))["link"] for each in results] == [each["link"] for each in results]
    assert "Left to read" in render([decode(each) for each in results])


def test_ask_takes_a_chain():
    done = run("ask", r"2ab \le a^2 + b^2 \le (a + b)^2", "--given", "a > 0")
    assert done.returncode == 1 and done.stdout.index("PROVED") < done.stdout.index("REFUTED")


def test_pytest_runs_a_paper_only_if_it_is_named(write):
    paper = write(r"\[ 2ab \le a^2 + b^2 \le c \]")
    assert "1 failed, 1 passed" in run("-q", paper.name, module="pytest", cwd=paper.parent).stdout
    assert "no tests ran" in run("-q", module="pytest", cwd=paper.parent).stdout


def test_a_link_is_written_out_as_a_claim_with_the_same_verdict(write):
    paper = write(r"Let $y_{t,i} = 2x_t$. Then \[ f_t(y_{t,i}) + \|y_{t,i}\|^2 = 4\|x_t\|^2 + f_t(y_{t,i}) \]")
    [task] = paper_tasks(paper)
    assert [result.verdict for result in check_all(write(task.origin.as_claim(), "a.toml"), timeout=None)] == ["proved"]


def test_a_papers_text_stays_text_in_the_page(write):
    paper = write(r"\section{<script>alert(1)</script>} \[ \text{<img src=x>} \oplus a \le b \]")
    page = render(check_all(paper, timeout=None))
    assert "<script" not in page and "<img" not in page and "&lt;script&gt;" in page
