"""A named statement with its written proof, if it has one, and the decorators that make one from a function.

`@theorem` does not run the function. That happens when the statement is first wanted, with every variable as it stood
at the decorator (`snapshot.py`), and what the function says is recorded as a `Script`. Proving comes later still.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Annotated, Any, get_args, get_origin

from regretless import kernel
from regretless.errors import BadInput
from regretless.language.authorship import register
from regretless.language.citing import Use
from regretless.language.rounding import exact_arithmetic
from regretless.language.script import Script, Shown, recording
from regretless.language.snapshot import Snapshot
from regretless.numeric import Instances
from regretless.patience import one_off
from regretless.tactics import Interrupted, Line, Stuck, library, prove_statement, replay
from regretless.tactics.core.method import FULL
from regretless.tactics.probability.instances import with_instances_as_hypotheses
from regretless.tactics.reasons import Unmet, Unproved
from regretless.terms import Fn, SortError, Statement, Step, Term, Variable, subterms
from regretless.terms.expr import Expr


@dataclass(eq=False)
class Proposition:
    """A theorem or a claim. Nothing is recorded or proved until it is asked for."""

    id: str
    record: Callable[[], Script] = field(repr=False)
    name: str = ""  # in Python
    module: str = ""
    place: str = ""
    description: str = ""
    source: str = ""
    notes: tuple[str, ...] = ()
    headline: bool = False
    cited: bool = False  # a classical theorem, taken on trust
    automatic: bool = True  # with no written proof, search for one
    instances: Instances | None = None
    expect: str | None = None
    witness: Mapping[str, Any] | None = None
    corrected_by: str | None = None
    is_claim: bool = False  # a bare statement, not written in Python, and so with no instances to draw
    effort: int = FULL  # the most that is spent on one written step
    settings: tuple[type, ...] = field(default=(), repr=False)  # the classes among its annotations
    record_outline: Callable[[], Script] | None = field(default=None, repr=False)
    _outcome: kernel.Theorem | Stuck | None = field(default=None, repr=False, init=False)
    shared_proofs: dict[Any, kernel.Theorem] = field(default_factory=dict, repr=False, init=False)  # with its copies

    @staticmethod
    def of(id: str, statement: Statement, steps: Sequence[Term] = (), **metadata: Any) -> Proposition:
        """A bare statement, left to the automatic prover, which may be given some steps on the way."""
        variables = {variable.name: variable for variable in statement.variables}
        script = Script(variables, hypotheses=list(statement.hypotheses), conclusion=statement.conclusion)
        script.presumes = list(statement.presumes)
        script.lines = [Line(Step(step, place=metadata.get("place", ""))) for step in steps]
        return Proposition(id, lambda: script, is_claim=True, **metadata)

    @cached_property
    def script(self) -> Script:
        return self.record()

    @property
    def statement(self) -> Statement:
        return self.script.statement

    @cached_property
    def outline(self) -> Statement:
        """The statement as it stands at `show`. It is quicker to read, and is enough to choose among lemmas."""
        return self.statement if self.record_outline is None else self.record_outline().statement

    def may_serve(self, statement: Statement) -> bool:
        """Whether it is worth trying as a lemma. Not if a setting of it has too many arrays, or needless draws."""
        has_means = any(part.op in ("expect", "surely") for part in subterms(statement.formula))
        scripts = map(_setting_outline, self.settings)
        most = _unknowns(statement.variables) + 1
        return all(_unknowns(each.variables.values()) <= most and (has_means or not each.tree) for each in scripts)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(line.step for line in self.script.lines)

    @property
    def written(self) -> bool:
        return bool(self.script.lines or self.script.reasons)

    def __call__(self, *arguments: Any, **named: Any) -> Use:
        """This result as a reason, with values for its variables. The others take the same-named ones at hand."""
        return Use(self, arguments, named)

    def prove(self, lines: Sequence[Line] | None = None) -> kernel.Theorem:
        """The kernel's theorem of the statement. Raises `Stuck` if there is none.

        `lines` are its own, with other limits on the search. Where they lower an effort, being stuck is not remembered.
        """
        lines = self.script.lines if lines is None else lines
        if self._outcome is None or (isinstance(self._outcome, Stuck) and not self._outcome.is_final):
            try:
                text = (self.statement.formula, self.steps, self.cited)
                with library.proving(self.id, [*self.script.lemmas.values()] if self.is_claim else ()):
                    self._outcome = self.shared_proofs[text] = self.shared_proofs.get(text) or self._search(lines)
            except Stuck as stuck:
                if any(line.effort < FULL for line in lines):
                    raise
                self._outcome = stuck
        if isinstance(self._outcome, Stuck):
            raise self._outcome
        return self._outcome

    def _search(self, lines: Sequence[Line]) -> kernel.Theorem:
        script = self.script
        if self.cited:
            return kernel.cite(self.id, script.statement.formula)
        if self.written or (self.automatic and script.tree is not None):
            return replay(script.statement, lines, script.reasons, script.tree, self.effort)
        if theorem := self.automatic and prove_statement(script.statement):
            return theorem
        raise Stuck("no proof was found")

    def as_lemma(self) -> kernel.Theorem:
        if self.cited and self.statement.is_strengthened:
            why = "its constants have no known values" if self.statement.constants else "it is about whole laws"
            raise Unmet(f"{self.id} is only cited, and {why}: state what you need of it as a hypothesis")
        try:
            with one_off() if library.has(self) else nullcontext():
                return kernel.label(self.id, with_instances_as_hypotheses(self.prove()))
        except Stuck:
            raise Unproved(self.id, self.statement.formula) from None
        except Interrupted as interruption:
            interruption.lemma = self.id
            raise


def theorem(id: str, **metadata: Any) -> Callable[[Callable[..., object]], Proposition]:
    """Mark a function as a result. Its parameters declare variables, and its docstring describes it.

    The keywords are the fields of `Proposition`: source, notes, instances, headline, cited, automatic, expect, ...
    """
    if not isinstance(id, str):
        raise BadInput('a theorem needs an id, as in @theorem("mine.lemma")')

    def decorate(author: Callable[..., object]) -> Proposition:
        code, snapshot = inspect.unwrap(author).__code__, Snapshot(author)
        settings = _settings_of(author)
        fields: dict[str, Any] = {"instances": _carried_instances(settings), "settings": settings, **metadata}
        if snapshot.complete:
            fields["record_outline"] = partial(_record, author, snapshot, is_outline=True)
        fields["witness"] = deepcopy(fields.get("witness"))
        proposition = Proposition(
            id,
            partial(_record, author, snapshot) if snapshot.complete else _recorded_now(author, snapshot),
            name=author.__name__,
            module=author.__module__,
            place=f"{code.co_filename}:{code.co_firstlineno}",
            description=" ".join((inspect.getdoc(author) or "").split()),
            **fields,
        )
        register(proposition)
        return proposition

    return decorate


def erratum(id: str, corrected_by: str, **metadata: Any) -> Callable[[Callable[..., object]], Proposition]:
    """Mark a function as a false formula from a source. It passes by being refuted."""
    return theorem(id, expect="false", corrected_by=corrected_by, **metadata)


def _settings_of(author: Callable[..., object]) -> tuple[type, ...]:
    function = inspect.unwrap(author)
    kinds = (
        function.__globals__.get(kind) if isinstance(kind, str) else kind for kind in function.__annotations__.values()
    )
    return tuple(kind for kind in kinds if isinstance(kind, type))


def _carried_instances(settings: tuple[type, ...]) -> Instances | None:
    """Those of the theorem's first setting that has any: a class may name them, as `instances`."""
    for setting in (base for kind in settings for base in kind.__mro__):
        if isinstance(instances := vars(setting).get("instances"), Instances):
            return replace(instances, setting=_HypothesesOf(setting))
    return None


@dataclass(eq=False)
class _HypothesesOf:
    """Gives a setting's hypotheses, which it reads once. Unlike a cached function, it can be sent to a worker."""

    setting: type
    hypotheses: list[Term] | None = None

    def __call__(self) -> list[Term]:
        if self.hypotheses is None:
            self.hypotheses = _record_setting(self.setting).hypotheses
        return self.hypotheses


def _record_setting(setting: type, *ignored: type[Exception]) -> Script:
    with recording() as script, suppress(*ignored):
        setting()
    return script


@cache
def _setting_outline(setting: type) -> Script:
    """A setting that builds on an earlier parameter of its theorem is read as far as it can be alone."""
    return _record_setting(setting, BadInput)


def _unknowns(variables: Iterable[Variable]) -> int:
    return sum(isinstance(variable.term.sort, Fn) for variable in variables)


def _recorded_now(author: Callable[..., object], snapshot: Snapshot) -> Callable[[], Script]:
    """A fault is kept until the statement is wanted, so that it costs this result and not the whole file."""
    outcome: Script | BadInput
    try:
        outcome = _record(author, snapshot)
    except BadInput as error:
        outcome = BadInput(f"{error}; define it above the theorem") if type(error.__cause__) is NameError else error

    def recorded() -> Script:
        if isinstance(outcome, BadInput):
            raise outcome
        return outcome

    return recorded


def _record(author: Callable[..., object], snapshot: Snapshot, is_outline: bool = False) -> Script:
    code = inspect.unwrap(author).__code__
    try:
        guard = nullcontext() if is_outline else exact_arithmetic()  # an outline only serves to choose lemmas
        with snapshot.restored(), recording() as script, guard:
            parameters = inspect.signature(author, eval_str=True).parameters.values()
            values = {parameter.name: _declare(parameter) for parameter in parameters}
            script.parameters = [name for name, value in values.items() if isinstance(value, Expr)]
            script.is_outline = is_outline
            with suppress(Shown):
                author(**values)
            script.statement  # noqa: B018  (it must have one)
            return script
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == code.co_filename
        ]
        cause = str(error) if isinstance(error, BadInput | SortError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            cause = "it exits here, so the theorem cannot be read"
        raise BadInput(f"{code.co_filename}:{lines[-1] if lines else code.co_firstlineno}: {cause}") from error


def _declare(parameter: inspect.Parameter) -> object:
    """An annotation is a kind of variable, such as `Positive`, or a setting: a class that declares several."""
    annotation = parameter.annotation
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1](parameter.name)
    if isinstance(annotation, type) and annotation not in (Expr, inspect.Parameter.empty, int, float):
        return annotation()
    raise BadInput(
        f"say what {parameter.name} is, as in `{parameter.name}: Real`, `: Positive`, `: Size` or `: Vector`"
    )
