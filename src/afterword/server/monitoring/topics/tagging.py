"""Makes a topic a tag, on its conversations so far and on those that join it.

The tag is not added to the rubric. It would then be a question for the judge, which costs money, and which
the judge `none` cannot answer.
"""

from django.db import transaction

from afterword.server.grading.evaluations import summaries
from afterword.server.monitoring.topics.membership import members_of, move
from afterword.server.monitoring.topics.models import Topic
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.setup.agents.services import lock

TASK = "tag_topic"
AT_ONCE = 200


@transaction.atomic
def set_tag(topic: Topic, is_tag: bool) -> bool:
    """Start to put the topic's tag on its conversations, or take it off. Return whether that is a change."""
    lock(topic.agent)  # Sorting holds this lock too, so no conversation joins unnoticed.
    tag = topic.tag or topic.name
    unlike = Topic.objects.filter(pk=topic.pk).exclude(is_tag=is_tag)
    if changed := bool(tag and unlike.update(is_tag=is_tag, tag=tag, tagged_through=0)):
        background.enqueue(TASK, [topic.pk])
    return changed


def _enqueue_unfinished() -> None:
    background.enqueue(TASK, Topic.objects.exclude(tagged_through=None).values_list("pk", flat=True))


@background.task(TASK, refill=_enqueue_unfinished)
async def tag_topic(topic_id: int) -> None:
    await in_database(_tag_some, topic_id)


@transaction.atomic
def _tag_some(topic_id: int) -> None:
    unfinished = Topic.objects.filter(pk=topic_id).exclude(tagged_through=None)
    if topic := unfinished.first():
        lock(topic.agent)
    if not (topic := unfinished.first()):
        return
    ids = list(members_of(topic).filter(conversation_id__gt=topic.tagged_through or 0)[:AT_ONCE])
    rows = [summary for summary in summaries.locked(ids) if summary.topic == topic.pk]
    for summary in rows:
        move(summary, topic.pk, {topic.pk: topic})
    summaries.update(rows)
    if len(ids) == AT_ONCE:
        unfinished.update(tagged_through=ids[-1])
        background.enqueue(TASK, [topic.pk], priority=background.Priority.BACKFILL)
    else:
        unfinished.update(tagged_through=None, tag=topic.tag if topic.is_tag else "")
