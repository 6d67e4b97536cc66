"""The commands that run learners: `conform` and `simulate`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any

from regretless.checking import output
from regretless.cli.streams import say
from regretless.errors import BadInput


def run_conform(
    policy: str,
    theorem: str,
    settings: Sequence[str],
    replay: Path | None,
    as_json: bool,
    html: Path | None,
    **options: Any,
) -> int:
    from regretless.conformance import summary
    from regretless.conformance.api import conform

    if html is not None:
        output.prepare(html, output.REPORT)
    history = None if replay is None else summary.read_history(replay)
    with redirect_stdout(sys.stderr):  # whatever the policy prints
        result = conform(policy, theorem, _assignments(settings), replay=history, **_given(options))
    say(summary.dumps(result) if as_json else f"{summary.explain(result)}\n", end="")
    if html is not None:
        from regretless.report.experiments import conformance_page

        _write(html, conformance_page(result, list(summary.rows(result))), as_json)
    return 0 if result.passed else 1 if result.failed else 3


def run_simulate(
    learners: Sequence[str], means: str, settings: Sequence[str], as_json: bool, html: Path | None, **options: Any
) -> None:
    from regretless.simulation import CONFIDENCE, simulate, subject_of

    if html is not None:
        output.prepare(html, output.REPORT)
    losses = [_number(word, f"--means {means}") for word in means.split(",")]
    values: dict[str, Any] = {
        name: _number(text, f"--set {name}={text}") for name, text in _assignments(settings).items()
    }
    takes = {learner: subject_of(learner).defaults(2, 1).keys() for learner in learners}
    for name in values.keys() - set().union(*takes.values()):
        raise BadInput(f"--set {name}: it is not a parameter of {' or '.join(learners)}")
    results = [
        simulate(learner, losses, **options, **{name: values[name] for name in names if name in values})
        for learner, names in takes.items()
    ]
    if as_json:
        say(json.dumps({"schema": 1, "results": list(map(asdict, results))}))
    else:
        say(f"Mean pseudo-regret after {options['horizon']:,} rounds, over {options['runs']:,} runs")
        say(f"{'learner':<12}{'regret':>10}{f'{CONFIDENCE:.0%} band':>22}{'bound':>10}  theorem")
        for r in results:
            band = f"{r.low[-1]:.1f} to {r.high[-1]:.1f}" if r.low else "none from one run"
            chosen = "".join(f", {name} = {value:.4g}" for name, value in r.parameters.items())
            say(f"{r.learner:<12}{r.regret[-1]:>10.1f}{band:>22}{r.bound[-1]:>10.1f}  {r.theorem}{chosen}")
    if html is not None:
        from regretless.report.experiments import simulation_page

        _write(html, simulation_page(results, CONFIDENCE), as_json)


def _assignments(settings: Sequence[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals or name in values:
            raise BadInput(f"--set {setting}: write NAME=VALUE, once for each name")
        values[name] = text
    return values


def _number(text: str, place: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadInput(f"{place}: {text!r} is not a number") from None


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _write(path: Path, page: str, quietly: bool) -> None:
    output.write(path, page, output.REPORT)
    if not quietly:
        say(f"Wrote {path}")
