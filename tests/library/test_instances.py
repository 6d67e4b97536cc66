"""Instances at which both sides are equal, or 0, would pass the reverse of a statement too."""

import pytest

from regretless.checking.audit.mutants import mutations
from regretless.checking.targets import discover
from regretless.numeric import examine

PRONE_TO_TIES = (
    "blackwell.projection",
    "embedding.frt.growth",
    "linear_bandit.entropic_range",
    "mts.tree.movement.reduced_cost",
    "mts.tree.multipliers.normal",
    "mts.water_filling.polygon",
)


@pytest.mark.parametrize("id", PRONE_TO_TIES)
def test_the_instances_tell_a_statement_from_its_reverse(id):
    [result] = [task.load() for task in discover([id]) if task.id == id]
    reverse = next(each for each in mutations(result.statement) if each.mutant.kind == "sign")
    assert examine(reverse.statement, (), result.instances, certify=False).failure.part == "conclusion"
