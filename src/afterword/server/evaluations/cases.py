"""What a judge is told about stored conversations."""

from collections.abc import Sequence
from functools import cache

from afterword.core.rubric import Rubric
from afterword.judge.base import Case
from afterword.server.agents.models import Agent
from afterword.server.conversations.models import Conversation, messages_of
from afterword.server.labels.lessons import lessons_by_source, without_own
from afterword.server.redaction.policies import before_judge


def case_of(conversation: Conversation, rubric: Rubric) -> Case:
    return cases_of(conversation.agent, [conversation], rubric)[0]


def cases_of(agent: Agent, conversations: Sequence[Conversation], rubric: Rubric) -> list[Case]:
    @cache
    def instructions(label: str) -> str:
        return (agent.versions.filter(label=label).order_by("number").last() or agent.version).prompt

    messages, lessons = messages_of(conversations), lessons_by_source(agent.id, rubric)
    return [
        Case(
            messages[conversation.pk],
            rubric,
            agent_name=agent.name,
            agent_description=agent.description,
            agent_instructions=instructions(conversation.agent_version),
            lessons=without_own(lessons, conversation.pk),
            redactor=before_judge(agent),
        )
        for conversation in conversations
    ]
