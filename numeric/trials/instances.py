"""What an author says about the instances of a theorem."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from regretless.terms import Statement


@dataclass(frozen=True)
class Instances:
    """Adds to the points that are built from a statement alone. Functions take their arguments by name: variables,
    keys of `draw`, and `ctx`, the working mpmath context.
    """

    run: Callable[..., Mapping[str, Any] | None] | None = None  # the variables that an algorithm makes; None discards
    draw: Mapping[str, Any] = field(default_factory=dict)  # strategies or lists, or functions that return one
    tight: Sequence[Mapping[str, Any]] = ()  # always included; may be partial
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # inclusive
    fit: Sequence[str] = ()  # chosen after the run, to fit the hypotheses that mention them
    samples: Mapping[str, Any] = field(default_factory=dict)  # lists, or functions that return one, by bound name
    count: int = 24  # fewer if they are costly
    probes: Sequence[Mapping[str, Any]] = ()  # exact and perhaps partial points, from which an audit searches

    def probes_of(self, statement: Statement) -> list[dict[str, Any]]:
        """Results of one setting share probes, so a name that the statement lacks is ignored."""
        names = {variable.name for variable in statement.variables}
        return [{name: value for name, value in probe.items() if name in names} for probe in self.probes]
