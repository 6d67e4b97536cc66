"""What a run is asked to do, the same through every interface."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from regretless.errors import BadInput

DEFAULT_TIMEOUT = 60.0
DEFAULT_PATIENCE = 9.0  # seconds of processor time
MAX_TIMEOUT = 1_000_000
MAX_DEPTH = 100
DEFAULT_SUGGESTIONS = 3  # failures that get suggestions, where people read the output

Timeout = float | Literal["default"] | None


def timeout_of(option: float | None) -> Timeout:
    """On a command line, giving no time limit asks for the default. In Python, None asks for no limit."""
    return "default" if option is None else option


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    timeout: float | None = DEFAULT_TIMEOUT  # seconds for one result; None runs it in this process, unlimited
    require_proof: bool = False  # pass nothing that is only tested, or rests on the user's own citation
    allow_tested: bool = False
    patience: float | None = None  # seconds of processor time, after which the search for a proof gives up
    depth: int = 1  # multiplies the work spent on a theorem's instances and long runs

    def __post_init__(self) -> None:
        if not 1 <= self.depth <= MAX_DEPTH:
            raise BadInput(f"the depth is {self.depth}, but must be from 1 to {MAX_DEPTH}")
        if self.timeout is not None and not 0 < self.timeout <= MAX_TIMEOUT:
            raise BadInput(f"the timeout is {self.timeout:g}, but must be above 0 and at most {MAX_TIMEOUT:,} seconds")
        if self.seed < 0:
            raise BadInput(f"the seed is {self.seed}, but must be at least 0")
        if self.require_proof and self.allow_tested:
            raise BadInput("--require-proof and --allow-tested contradict each other: give one of them")

    @classmethod
    def asked(
        cls, seed: int, timeout: Timeout, require_proof: bool = False, allow_tested: bool = False, depth: int = 1
    ) -> Settings:
        """From a user's options. A search may take all of a time limit that was given, and otherwise gives up early."""
        if timeout == "default":
            return cls(seed, DEFAULT_TIMEOUT * depth, require_proof, allow_tested, DEFAULT_PATIENCE, depth)
        return cls(seed, timeout, require_proof, allow_tested, depth=depth)
