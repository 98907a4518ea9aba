import pytest
from helpers import pinned


@pytest.mark.parametrize("learner", pinned.OPTIONS)
def test_a_learner_finds_its_pinned_rules(learner):
    assert pinned.rules_found(learner) == pinned.pinned_file(learner).read_text(encoding="utf-8")
