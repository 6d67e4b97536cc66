"""Whole-process time of each feature through each interface, and how it grows with ten times the input."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from processes import PYTHON, Cost, measure, release, today
from table import Row

EASY, ONE_RESULT = "'x**2 + 1 >= 2*x'", "basics.am_gm"
UNDECIDED = "'sum(sin(k*x)/k for k in range(1, n + 1)) > 0' --given 'n >= 1' --given '0 < x < 3'"  # Fejér and Jackson
UNNOTICEABLE = 1.1
PROGRAMS = {
    "python": [PYTHON],
    "regretless": [PYTHON, "-m", "regretless"],
    "pytest": [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider"],
}
GROWTH = {  # what is timed: the smaller size, and the command
    "`check`, {} claims": (100, "regretless check n{0}.claims.toml --jobs 1 --save {0}.json"),
    "pytest, {} claims": (100, "pytest n{0}.claims.toml"),
    "`check()` in a loop, {} claims": (100, "python loop.py {0}"),
    "`report`, {} results": (100, "regretless report {0}.json"),
    "a proof of {} steps": (100, "regretless check n{0}.py"),
    "an array of {} entries": (100, "regretless ask 'sum(x)**2 <= {0}*dot(x, x)' --let x=real[{0}]"),
    "a paper of {} links": (200, "regretless check n{0}.tex --html n{0}.html"),
    "`audit`, {} claims": (10, "regretless audit n{0}.claims.toml"),
    "`conform`, {} rounds": (2000, "regretless conform exp3.py:Exp3 --theorem bandit.exp3 --set eta=0.1 --horizon {0}"),
    "`simulate`, {} rounds": (2000, "regretless simulate --horizon {0}"),
}
DRAFTS = Path(__file__).parents[1] / "tests" / "tactics" / "drafts"
SLIPS = (  # a result, a part of one of its steps, and that part made false
    ("classics.py:draft.perceptron", "norm_squared(w[t]) + R**2)", "norm_squared(w[t]) + R**2 / 2)"),
    ("classics.py:draft.projection", "dot(z - p, u - p) <= 0", "dot(z - p, u - p) >= 0"),
    ("ogd.py:ogd.strongly_convex", "(2 * eta[t]) + eta[t] * G**2 / 2", "(2 * eta[t]) + eta[t] * G**2 / 4"),
    ("smooth.py:smooth.gd", "norm_squared(grad(x[t])) / (2 * L)", "norm_squared(grad(x[t])) / L"),
    ("sgd.py:sgd.nonconvex", "<= N[t] + sigma**2", "<= N[t] + sigma"),
)
LOOP = """import sys
from regretless import check

for k in range(int(sys.argv[1])):
    assert check(f"x**2 + {k * k} >= {2 * k}*x")
"""
EXP3 = """import numpy as np

class Exp3:
    def __init__(self, n, horizon):
        self.totals = np.zeros(n)

    def probabilities(self):
        weights = np.exp(-0.1 * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, arm, loss):
        self.totals[arm] += loss / self.probabilities()[arm]
"""


def claims(count: int) -> str:
    """Half true and half false, and no two alike."""
    claim = """[[claim]]
name = "c{0}"
let = {{ x = "real", y = "real" }}
given = ["y > 0"]
show = "{1}"
expect = "{2}"
"""
    shows = (f"{k + 1}*x <= x**2/y + {(k + 1) ** 2}*y/{4 + k % 2}" for k in range(count))
    return "\n".join(claim.format(k, show, "false" if k % 2 else "true") for k, show in enumerate(shows))


def proof(steps: int) -> str:
    return f"""from regretless.language import *

@theorem("long")
def long(x: UnitInterval) -> None:
    show(x**2 <= x + {steps})
    have(x**2 <= x)
    for k in range({steps}):
        have(x**2 <= x + k * x + exp(-x) / (k + 1))
"""


def paper(links: int) -> str:
    """Lemmas of five links each, and no two alike."""
    lemma = r"""\begin{lemma}
Let $\eta > 0$, $x, g \in \mathbb{R}^d$, $y = x - K\eta g$ and $\|g\| \le G$. Then
\[ \|y\|^2 \le 2\|x\|^2 + 2 (K\eta G)^2. \]
\end{lemma}
\begin{proof}
\begin{align*}
\|y\|^2 &= \|x - K\eta g\|^2 \\ &= \|x\|^2 - 2 \cdot K\eta \langle g, x \rangle + (K\eta)^2 \|g\|^2 \\
 &\le 2\|x\|^2 + 2 (K\eta)^2 \|g\|^2 \\ &\le 2\|x\|^2 + 2 (K\eta G)^2.
\end{align*}
\end{proof}
"""
    body = "".join(lemma.replace("K", str(k + 2)) for k in range(links // 5))
    return "\\documentclass{article}\n\\newtheorem{lemma}{Lemma}\n\\begin{document}\n" + body + "\\end{document}\n"


def run(command: str, folder: Path, runs: int = 5, statuses: tuple[int, ...] = (0,)) -> Cost:
    program, *arguments = shlex.split(command)
    cost = measure([*PROGRAMS[program], *arguments], folder, runs, statuses)
    print(f"| `{command}` in {folder.name} | {cost.seconds:.2f} | {cost.mb:.0f} |", flush=True)
    return cost


def rows() -> Iterator[Row]:
    print("| command | seconds | MB |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = today(Path(name) / "today")
        yield from _start_up(folder)
        yield from _growth(folder)
        yield from _failing(folder)


def _start_up(folder: Path) -> Iterator[Row]:
    sympy, ask = run("python -c 'import sympy'", folder), run(f"regretless ask {EASY}", folder)
    yield Row("`ask`, whole process", ask.seconds, "s", sympy.seconds, "`import sympy`", 2)
    released = run(f"regretless ask {EASY}", release(folder.parent / "release"))
    yield Row("the same", ask.seconds, "s", released.seconds, "the release", None)
    undecided = run(f"regretless ask {UNDECIDED}", folder, 1, (3,))
    yield Row("giving up on a hard claim", undecided.seconds, "s", 10, "the aim", 1.2)

    small = run(f"regretless check {ONE_RESULT}", folder)
    large = run(f"regretless check {ONE_RESULT}", today(folder.parent / "tenfold", 10))
    yield Row("one result, in 10 times the library", large.seconds, "s", small.seconds, "in this one", UNNOTICEABLE)

    (folder / "test_other.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    without, unused = run("pytest -p no:regretless test_other.py", folder), run("pytest test_other.py", folder)
    yield Row("another project's pytest", unused.seconds, "s", without.seconds, "without the plugin", UNNOTICEABLE)


def _growth(folder: Path) -> Iterator[Row]:
    files = {"loop.py": LOOP, "exp3.py": EXP3}
    files |= {f"n{size}.claims.toml": claims(size) for size in (10, 100, 1000)}
    files |= {f"n{size}.py": proof(size) for size in (100, 1000)}
    files |= {f"n{size}.tex": paper(size) for size in (200, 2000)}
    for name, text in files.items():
        (folder / name).write_text(text)
    for label, (size, command) in GROWTH.items():
        small, large = (run(command.format(n), folder, 1) for n in (size, 10 * size))
        yield Row(label.format(f"{10 * size:,}"), large.seconds, "s", small.seconds, f"for {size:,}", 10)
        yield Row("its memory", large.mb, "MB", small.mb, f"for {size:,}", 10)


def _failing(folder: Path) -> Iterator[Row]:
    """A first draft with one false step, beside the draft as it stands."""
    pairs = []
    for target, right, wrong in SLIPS:
        name, costs = target.partition(":")[0], []
        source = (DRAFTS / name).read_text(encoding="utf-8")
        for text, statuses in ((source.replace(right, wrong), (1, 3)), (source, (0,))):
            (folder / name).write_text(text, encoding="utf-8")
            costs.append(run(f"regretless check {target}", folder, 1, statuses).cpu)
        pairs.append(costs)
    pairs.sort(key=lambda pair: pair[0] / pair[1])
    labels = f"a proof with a false step, median of {len(pairs)}", "the worst of them"
    for label, (failing, passing) in zip(labels, (pairs[len(pairs) // 2], pairs[-1]), strict=True):
        yield Row(label, failing, "s", passing, "passing", 2)
