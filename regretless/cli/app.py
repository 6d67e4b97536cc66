"""The commands and their options. Each imports what it needs, so that all start quickly."""

from __future__ import annotations

import gc
import os
import re
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regretless.checking.settings import DEFAULT_SUGGESTIONS, DEFAULT_TIMEOUT, MAX_TIMEOUT, Settings, timeout_of
from regretless.cli.streams import complain, reserve_stdout, say
from regretless.errors import BadInput

if TYPE_CHECKING:
    from regretless.checking.tasks import Task

app = typer.Typer(
    help="Prove, test or refute the lemmas and theorems of online learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _keep_stdout_for_json(asked: bool) -> bool:
    if asked:
        reserve_stdout()
    return asked


Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="TARGET",
        help="A claims file, a Python file, a paper, FILE:ID, a folder, or a library id or prefix. None: the library.",
        show_default=False,
    ),
]
Json = Annotated[
    bool, typer.Option("--json", callback=_keep_stdout_for_json, help="Print the results as JSON, and nothing else.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the HTML report.")]
Save = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the JSON to a file as results come.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="Worker processes.  [default: one a core]")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the numerical searches.")]
DrawSeed = Annotated[int, typer.Option(metavar="N", help="Seed of the losses and the draws.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="Time limit for each result.  [default: 60, but a search gives up after about 10]"
    ),
]
RequireProof = Annotated[
    bool, typer.Option("--require-proof", help="Pass nothing that is only tested, or rests on your own citation.")
]
AllowTested = Annotated[bool, typer.Option("--allow-tested", help="Pass results that are tested but not proved.")]
Depth = Annotated[int, typer.Option(metavar="N", help="Spend N times the work on instances and long runs.")]
Suggestions = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        help="Suggest repairs and lemmas for the first N failures.  "
        f"[default: {DEFAULT_SUGGESTIONS}, or 0 for `check --json`]",
    ),
]
ReadingTime = Annotated[
    float, typer.Option(metavar="SECONDS", min=0.001, max=MAX_TIMEOUT, help="Time limit for a file and for a theorem.")
]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A parameter; repeat for more.")]
Preambles = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="A file with the macros of a paper; repeat for more.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"regretless {version('regretless')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def check(
    targets: Targets = None,
    json: Json = False,
    html: Html = None,
    save: Save = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    timeout: Timeout = None,
    require_proof: RequireProof = False,
    allow_tested: AllowTested = False,
    depth: Depth = 1,
    scheduler: Scheduler = None,
    suggestions: Suggestions = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Explain the results that pass too.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file changes.")] = False,
    preamble: Preambles = None,
) -> None:
    """Check claims, theorems, papers. Exit status: 0 all pass, 1 some fail, 2 bad input, 3 some are undecided."""
    from regretless.checking.modules import Run
    from regretless.checking.targets import discover
    from regretless.cli.run import Outputs, make_workers, run
    from regretless.cli.terminal import Listing

    if suggestions is None:
        suggestions = 0 if json else DEFAULT_SUGGESTIONS
    settings = Settings.asked(seed, timeout_of(timeout), require_proof, allow_tested, depth)
    outputs = Outputs(json, html, save, suggestions)
    if watch and json:
        raise BadInput("--watch prints many rounds and --json one document: use --watch --save FILE")
    with closing(make_workers(jobs, scheduler)) as workers:
        if watch:
            from regretless.cli.watch import watch as keep_checking

            raise typer.Exit(keep_checking(targets or (), settings, workers, outputs, verbose, preamble or ()))
        tasks = discover(targets or (), Run.within(settings.timeout, preamble or ()))
        raise typer.Exit(run(tasks, settings, workers, outputs, None if json else Listing(verbose)))


@app.command(context_settings={"ignore_unknown_options": True})  # a formula may start with a minus sign
def ask(
    formula: Annotated[str, typer.Argument(help='What to show, such as "log(1 + x) <= x", or LaTeX.')],
    given: Annotated[list[str] | None, typer.Option(metavar="FORMULA", help="A hypothesis; repeat for more.")] = None,
    let: Annotated[list[str] | None, typer.Option(metavar="NAME=TYPE", help="Such as n=int or x=real[n].")] = None,
    define: Annotated[list[str] | None, typer.Option(metavar="NAME=FORMULA", help="Such as y=x-eta*g.")] = None,
    step: Annotated[list[str] | None, typer.Option(metavar="FORMULA", help="A step of its proof, in order.")] = None,
    json: Json = False,
    html: Html = None,
    seed: Seed = 0,
    timeout: Timeout = None,
    require_proof: RequireProof = False,
    allow_tested: AllowTested = False,
    suggestions: Suggestions = None,
) -> None:
    """Decide one claim. A name that --let leaves out is real, or an integer if it is in a size, a range or an index."""
    from regretless.checking.claims import read_question
    from regretless.checking.tasks import Task
    from regretless.cli.run import Outputs, make_workers, run
    from regretless.cli.terminal import Answer

    kinds = _named(let, "--let", "NAME=TYPE, such as n=int or x=real[n]")
    meanings = _named(define, "--define", "NAME=FORMULA, such as y=x-eta*g")
    if re.search(r"\\[^\n]|\$|[_^]\{", formula):
        from regretless.checking.links.papers import formula_tasks

        if kinds or meanings or step:
            raise BadInput("with a LaTeX formula, say the rest in LaTeX too, as in --given 'x \\in \\mathbb{R}^n'")
        tasks = formula_tasks(formula, given or ())
    else:
        tasks = [Task.of(read_question(formula, given or (), kinds, meanings, step or ()))]
    settings = Settings.asked(seed, timeout_of(timeout), require_proof, allow_tested)
    outputs = Outputs(json, html, suggestions=int(suggestions != 0))
    with closing(make_workers(1)) as workers:
        raise typer.Exit(run(tasks, settings, workers, outputs, None if json else Answer()))


def _named(options: list[str] | None, flag: str, form: str) -> dict[str, str]:
    """A colon may stand for the equals sign, as in x:real."""
    named: dict[str, str] = {}
    for option in options or ():
        name, *text = (part.strip() for part in re.split(":=|[:=]", option, maxsplit=1))
        if not text:
            raise BadInput(f"{flag} {option}: write {form}")
        if named.setdefault(name, text[0]) != text[0]:
            raise BadInput(f"{flag} {option}: {name} is already {named[name]}")
    return named


@app.command()
def audit(
    targets: Targets = None,
    json: Json = False,
    html: Html = None,
    save: Save = None,
    headlines: Annotated[bool, typer.Option("--headlines", help="Only the results marked `headline`.")] = False,
    sample: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only N results, drawn by the seed.")] = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each result. A mutant gets a quarter of it.")
    ] = DEFAULT_TIMEOUT,
    allow_tested: AllowTested = False,
    scheduler: Scheduler = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show where each mutant fails.")] = False,
) -> None:
    """Mutate true statements, to see which hypotheses are needed and which constants are sharp."""
    import random

    from regretless.checking.audit.auditor import Auditor
    from regretless.checking.modules import Run
    from regretless.checking.targets import discover
    from regretless.cli.audit import AuditListing
    from regretless.cli.run import Outputs, make_workers, run

    settings, outputs = Settings(seed, timeout, allow_tested=allow_tested), Outputs(json, html, save)
    tasks = discover(targets or (), Run.within(timeout))
    if headlines and not (tasks := [task for task in tasks if _is_headline(task)]):
        raise BadInput("--headlines: no result of these targets is marked `headline=True`")
    if sample is not None:
        drawn = sorted(range(len(tasks)), key=lambda k: random.Random(f"{seed} {tasks[k].id}").random())[:sample]
        tasks = [tasks[k] for k in sorted(drawn)]
    with closing(Auditor(make_workers(jobs, scheduler))) as workers:
        raise typer.Exit(run(tasks, settings, workers, outputs, None if json else AuditListing(verbose)))


def _is_headline(task: Task) -> bool:
    with task.opened() as proposition:
        return proposition.headline


@app.command()
def new(name: Annotated[str, typer.Argument(help="Such as my_lemma, or notes.claims.toml for a claims file.")]) -> None:
    """Write a working example to start from. It never overwrites a file."""
    from regretless.cli.starter import write_starter

    path = write_starter(name)
    say(f"Wrote {path}. Check it with `regretless check {path}` or `pytest {path}`.")


@app.command("list")
def list_results(
    targets: Targets = None,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only those whose text has all the words.")] = "",
    timeout: ReadingTime = 10,
) -> None:
    """List results without checking them."""
    from regretless.cli.browse import list_results

    list_results(targets or (), search, timeout)


@app.command()
def show(
    targets: Annotated[list[str], typer.Argument(metavar="ID", help="Ids, or any other targets.")],
    timeout: ReadingTime = 10,
    preamble: Preambles = None,
) -> None:
    """Print the statement and the proof of a result, without checking it. Print PAPER.tex:LINE as a claim."""
    from regretless.cli.browse import show_results

    show_results(targets, timeout, preamble or ())


@app.command()
def report(
    results: Annotated[list[Path], typer.Argument(metavar="RESULTS.json", help="Saved by `check --json`.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to write.  [default: RESULTS.html]")] = None,
) -> None:
    """Render saved results as the HTML report."""
    from regretless.checking.output import write_report
    from regretless.checking.saved import read_results

    html = html or Path(f"{results[0].parent / results[0].stem}.html")
    write_report([result for path in results for result in read_results(path)], html)
    say(f"Wrote {html}")


@app.command()
def conform(
    policy: Annotated[str, typer.Argument(metavar="FILE.py:CLASS", help="The implementation to test.")],
    theorem: Annotated[str, typer.Option(metavar="ID", help="A library id, or FILE.py:ID for a theorem of your own.")],
    settings: Set = None,
    horizon: Annotated[int | None, typer.Option(metavar="T", help="Rounds of the long runs.  [default: 20000]")] = None,
    tolerance: Annotated[float | None, typer.Option(metavar="X", help="Relative error.  [default: 1.5e-8]")] = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Replay the finding in a saved --json.")] = None,
    seed: DrawSeed = 0,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for each round.")] = DEFAULT_TIMEOUT,
    json: Json = False,
    html: Html = None,
) -> None:
    """Test an implementation against a theorem's hypotheses. Exit status: 0 conforms, 1 does not, 2 bad input."""
    from regretless.cli.experiments import run_conform

    options = {"horizon": horizon, "tolerance": tolerance, "seed": seed, "timeout": timeout}
    raise typer.Exit(run_conform(policy, theorem, settings or (), replay, json, html, **options))


@app.command()
def simulate(
    learners: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="LEARNER", help="exp3, tsallis, ucb, ucb1, ucb-horizon or hedge.  [default: the first three]"
        ),
    ] = None,
    means: Annotated[str, typer.Option(metavar="A,B,...", help="The mean loss of each arm.")] = "0.3" + ",0.6" * 9,
    horizon: Annotated[int, typer.Option(metavar="T", help="Rounds in each run.")] = 2_000,
    runs: Annotated[int, typer.Option(metavar="N", help="Independent runs.")] = 200,
    settings: Set = None,
    seed: DrawSeed = 0,
    json: Json = False,
    html: Html = None,
) -> None:
    """Run the reference learners on many seeds; --html plots their regret against the proved bounds."""
    from regretless.cli.experiments import run_simulate

    chosen = learners or ("exp3", "tsallis", "ucb")
    run_simulate(chosen, means, settings or (), json, html, horizon=horizon, runs=runs, seed=seed)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already use every core
    gc.set_threshold(50_000)  # imports and terms make many objects and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too says where the results are kept
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="regretless")
    except BadInput as error:
        complain(f"error: {error}")
        sys.exit(2)
