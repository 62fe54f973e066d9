from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from afterword.core.conversation import Conversation
from afterword.core.evaluation import judged
from afterword.core.verdict import CriterionResult, Outcome, Verdict
from afterword.server.grading.evaluations import history
from afterword.server.setup.rubrics.versions import current_version
from tests.support.samples import chat


@pytest.fixture
def graded(shop):
    """Stores conversations that passed and that failed, `days` ago, with these fields."""
    ids = count()

    def store(passed=1, failed=0, days=1, agent="shop", **fields):
        rubric, at = current_version(agent), timezone.now() - timedelta(days=days)
        results = []
        for outcome, number in ((Outcome.SUCCESS, passed), (Outcome.FAILURE, failed)):
            answers = [CriterionResult.of(c, outcome, "So.", []) for c in rubric.config.criteria]
            for _ in range(number):
                conversation = Conversation(**chat(f"g-{next(ids)}", completed_at=at) | fields)
                result = judged(conversation.messages, rubric.config, Verdict(criteria_results=answers))
                results.append(history.Evaluated(conversation, result))
        history.store(rubric.agent, results)

    return store
