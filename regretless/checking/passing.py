"""Whether a verdict passes. That depends on what the author expects and on the options. The verdict does not."""

from __future__ import annotations

from regretless.checking.settings import Settings
from regretless.checking.suggestions.impasse import results_at_hand
from regretless.language.authorship import in_library
from regretless.language.proposition import Proposition
from regretless.result import Result


def objection(result: Result, proposition: Proposition, settings: Settings) -> str | None:
    """None if the result passes. Otherwise why it does not, or "" where its verdict says that."""
    verdict, expect = result.verdict, proposition.expect
    if expect not in (None, "true", "tested"):
        return None if verdict == ("refuted" if expect == "false" else expect) else ""
    if verdict == "tested":
        if settings.require_proof:
            return "a proof is required"
        if not (settings.allow_tested or expect == "tested" or not proposition.automatic):
            return 'to pass without one it needs `expect = "tested"` or --allow-tested'
        return "a search was cut short, so it does not pass as tested" if result.cut_short else None
    if verdict not in ("proved", "cited"):
        return ""
    if settings.require_proof and (own := _own_citations(result, proposition)):
        return f"a proof is required, but {', '.join(own)} is only cited"
    return None


def _own_citations(result: Result, proposition: Proposition) -> list[str]:
    """What the user takes on trust. The library's citations are named classical theorems, and are not among them."""
    known = {**results_at_hand(proposition), proposition.id: proposition}
    cited = (proposition.id,) if proposition.cited else result.cites
    return [id for id in cited if id not in known or not in_library(known[id].module)]
