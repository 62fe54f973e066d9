"""Corrects agents' pass rates for the judge's errors, by people's labels on the random sample.

The judge's report does this for each criterion. Here the unit is a conversation. They are grouped by whether
the judge passed them, and the sample tells how many of each group pass once they are labelled.
A criterion that nobody labelled is taken at the judge's word.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from afterword.core.grade import Grade
from afterword.core.statistics.agreement import MIN_LABELS
from afterword.core.statistics.corrected import Estimate, Group, corrected_pass_rate
from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.labels.models import Label
from afterword.server.grading.reviews import sample
from afterword.server.grading.reviews.models import Draw
from afterword.server.monitoring.analytics.periods import Period


@dataclass(frozen=True)
class CorrectedRate:
    estimate: Estimate
    conversations: int  # The labelled ones that it rests on.


def corrected_rates(rates: Mapping[str, Rate], period: Period) -> dict[str, CorrectedRate]:
    """Correct the pass rates that agents have in `period`. An agent with too few labels is left out."""
    labels = Label.objects.filter(agent__in=list(rates))
    labelled = ConversationSummary.objects.filter(
        pk__in=labels.values("conversation"), at__gte=timezone.now() - sample.PERIOD
    ).exclude(grade="")
    drawn = _sampled_conversations(labels)
    samples: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    gained = defaultdict[str, float](float)
    columns = ("pk", "agent", "at", "current__details__grade", "grade", "grade_weight")
    for pk, agent, at, judged, grade, weight in labelled.values_list(*columns):
        judge_passed, passes = judged == Grade.PASS, grade == Grade.PASS
        samples[agent][judge_passed, passes] += pk in drawn
        if period.since <= at < period.until:
            gained[agent] += weight * (passes - judge_passed)
    found = {}
    for agent, cells in samples.items():
        rate = rates[agent]
        # Labels have already changed these conversations' grades. Undo that, or they would count twice.
        hits, among = rate.parts
        count = rate.effective.count  # Under sampling, the groups' sizes are less certain than they look.
        passed = min(max(round((hits.weight - gained[agent]) / (among.weight or 1) * count), 0), count)
        groups = [
            Group(size, float(judge_passed), cells[judge_passed, True], cells[judge_passed, False])
            for judge_passed, size in ((True, passed), (False, count - passed))
        ]
        if cells.total() >= MIN_LABELS and (estimate := corrected_pass_rate(groups)):
            found[agent] = CorrectedRate(estimate, cells.total())
    return found


def _sampled_conversations(labels: QuerySet[Label]) -> set[int]:
    """Return the conversations with a label that counts: no earlier draw of its criterion is still open."""
    own_label = labels.filter(conversation=OuterRef("conversation"), wording=OuterRef("wording"))
    draws = Draw.objects.filter(agent__in=labels.values("agent")).annotate(is_labelled=Exists(own_label))
    counted, interrupted = set(), set()
    columns = ("conversation", "agent", "wording", "is_labelled", "skipped")
    for pk, agent, wording, is_labelled, skipped in draws.order_by("pk").values_list(*columns):
        if not is_labelled and not skipped:
            interrupted.add((agent, wording))
        elif is_labelled and (agent, wording) not in interrupted:
            counted.add(pk)
    return counted
