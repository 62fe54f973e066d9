import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from django.http import Http404
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.models import ConversationSummary, DataPointValue, Facet, Rollup
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts, recount, spans
from afterword.server.grading.evaluations.rollups.counts import Setup, Tally
from afterword.server.grading.reviews.label_changes import remove_label, set_label
from afterword.server.ingest.conversations.models import Terms
from afterword.server.platform.web.api import ConflictError
from tests.support.results import evaluated, store
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat

START = datetime(2026, 3, 1, tzinfo=UTC)
TEXTS = ["Fine", CRITICAL, f"{WARNING} TAG:t1", "TAG:t1 TAG:t2 ANGRY", f"UNSURE:c1 {WARNING} TAG:t2"]


def count_one_by_one(rows):
    """Row by row, from each state and result, and not from what the row says that it has counted."""
    tally = Tally()
    for row in rows:
        tally.states[row.state] += 1
        tally.reasons.update([(row.state, row.reason)] if row.reason else [])
        tally.tags.update(row.tags if row.latest else [])
        if result := row.result:
            tally.grades[result.grade] += 1
            tally.costs[row.current.credits] += 1
            tally.sentiments.update(filter(None, [result.sentiment]))
            tally.outcomes.update({result.outcome} - {None, "unknown"})
            tally.failed.update(c.id for c in result.failed())
            tally.passed.update(c.id for c in result.criteria_results if c.result == "success")
            tally.unsure.update(c.id for c in result.unsure())
            tally.failed_by_tag.update((c.id, tag) for c in result.failed() for tag in row.tags)
            tally.marks += Counter(unsure=bool(result.unsure()), corrected=row.is_corrected)
    return tally


def assert_counts_are_true(rng):
    rows = list(ConversationSummary.objects.select_related("conversation", "latest", "current__rubric"))
    assert counts.total() == count_one_by_one(rows)

    ended = {row: (row.current or row.conversation).completed_at for row in rows}
    edges = sorted(
        [*(START + timedelta(minutes=rng.randrange(60_000)) for _ in range(4)), *ended.values()][:6]
    )
    within = [
        count_one_by_one(row for row in rows if since <= ended[row] < until)
        for since, until in pairwise(edges)
    ]
    assert counts.between(edges, "shop") == within

    setups = defaultdict(list)
    for row in rows:
        judged = (row.current.rubric.number, row.current.model_name) if row.current else (None, "")
        setups[Setup(row.conversation.agent_version, *judged)].append(row)
    assert counts.by_setup("shop") == {setup: count_one_by_one(its) for setup, its in setups.items()}

    for (criterion, tag), number in counts.total().failed_by_tag.items():
        assert Filter(criterion=criterion, tag=tag).rows().count() == number
    assert DataPointValue.objects.count() == sum(bool(row.values) for row in rows)


def derived():
    tables = (Rollup.objects.exclude(number=0), Facet.objects, DataPointValue.objects)
    return [set(table.values_list()) for table in tables], {
        t.rowid: set(t.terms.split()) for t in Terms.objects.all()
    }


@pytest.mark.parametrize("seed", range(3))
def test_kept_counts_equal_a_recount_after_any_mix_of_changes(shop, work, seed):
    rng, criteria = random.Random(seed), [criterion["id"] for criterion in shop.configure()["criteria"]]

    def send(id):
        at, version = START + timedelta(minutes=rng.randrange(60_000)), rng.choice([None, "a", "b"])
        shop.send(chat(id, rng.choice(TEXTS), completed_at=at.isoformat(), agent_version=version))

    def name_another_version(id):
        for row in ConversationSummary.objects.filter(
            conversation__external_id=id, conversation__incognito=False
        ):
            shop.send(shop.conversation(id) | {"agent_version": f"{row.version}+"})

    def edit(id, change):
        for row in ConversationSummary.objects.filter(conversation__external_id=id):
            with suppress(Http404, ConflictError):
                change(row.pk)

    changes = {
        send: 5,
        name_another_version: 1,
        lambda id: shop.send(broken_tool(id, incognito=rng.random() < 0.3)): 1,
        lambda id: shop.append(id, rng.choice(TEXTS), status=rng.choice(["active", "completed"])): 2,
        lambda id: shop.api.send("DELETE", f"/agents/shop/conversations/{id}"): 1,
        lambda id: shop.run(id): 1,
        lambda id: shop.configure(language=rng.choice(["English", "French"])): 1,
        lambda id: work(): 4,
        lambda id: edit(id, lambda pk: summaries.edit_tag(pk, "refund", rng.random() < 0.5)): 2,
        lambda id: edit(
            id, lambda pk: set_label(pk, rng.choice(criteria), rng.choice(list(Outcome)), "a")
        ): 5,
        lambda id: edit(id, lambda pk: remove_label(pk, rng.choice(criteria))): 1,
    }
    for step in range(1, 61):
        rng.choices(list(changes), list(changes.values()))[0](f"c-{rng.randrange(4)}")
        if step % 5 == 0:
            assert_counts_are_true(rng)

    kept = derived()
    recount.rebuild()
    assert derived() == kept


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"])
def test_days_hold_their_own_conversations_in_every_zone_and_across_daylight_saving(shop, other_shop, zone):
    edges = [datetime(2026, 3, 6, tzinfo=ZoneInfo(zone)) + timedelta(days=n) for n in (0, 2, 3, 30, 31)]
    moments = [edge.astimezone(UTC) - timedelta(seconds=early) for edge in edges for early in (0, 1)]
    store(*(evaluated(str(at), at=at) for at in moments))
    store(evaluated("other", at=edges[1]), agent="other")
    assert [day.graded for day in counts.between(edges)] == [2, 3, 2, 2]
    assert [day.graded for day in counts.by_agent(edges)["other"]] == [0, 1, 0, 0]


moments = st.timedeltas(timedelta(0), timedelta(days=400)).map(START.__add__)


@given(moments, st.timedeltas(timedelta(0), timedelta(days=400)))
def test_spans_and_loose_ends_make_up_a_period_exactly(since, length):
    whole = [(spans.start_of(n), spans.start_of(n + span)) for span, n in spans.inside(since, since + length)]
    pieces = sorted(whole + spans.loose_ends(since, since + length))
    assert [since, *(end for _, end in pieces)] == [*(start for start, _ in pieces), since + length]
    assert len(whole) < 80
