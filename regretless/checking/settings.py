"""What a run is asked to do, the same through every interface."""

from __future__ import annotations

from dataclasses import dataclass

from regretless.errors import BadInput

DEFAULT_TIMEOUT = 60.0
DEFAULT_PATIENCE = 9.0
MAX_TIMEOUT = 1_000_000
DEFAULT_SUGGESTIONS = 3  # failures that get suggestions, where people read the output


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    timeout: float | None = DEFAULT_TIMEOUT  # seconds for one result; None runs it in this process, unlimited
    require_proof: bool = False
    patience: float | None = DEFAULT_PATIENCE  # processor seconds, after which the search for a proof gives up

    def __post_init__(self) -> None:
        if self.timeout is not None and not 0 < self.timeout <= MAX_TIMEOUT:
            raise BadInput(f"the timeout is {self.timeout:g}, but must be above 0 and at most {MAX_TIMEOUT:,} seconds")
        if self.seed < 0:
            raise BadInput(f"the seed is {self.seed}, but must be at least 0")

    def passes(self, verdict: str, expect: str | None) -> bool:
        if expect not in (None, "true"):
            return verdict == ("refuted" if expect == "false" else expect)
        return verdict in ("proved", "cited") or (verdict == "tested" and not self.require_proof)
