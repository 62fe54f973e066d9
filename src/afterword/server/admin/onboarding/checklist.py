"""What is left to set up. Each step is read from the data, so it ticks itself off however it was done."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.urls import reverse

from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.alerts.delivery import channels_in_use
from afterword.server.platform.accounts.models import Role, User
from afterword.server.setup.agents.models import Agent


@dataclass(frozen=True)
class SetupStep:
    title: str
    why: str
    is_done: bool
    role: Role  # The lowest that can do it.
    url: str  # Empty while it waits for an agent to be added.


def setup_steps(user: User) -> list[SetupStep]:
    """Return the steps that this person can do, or none once they are all done."""
    agents = Agent.objects.filter(madeup__isnull=True)
    first, ownerless = agents.first(), list(agents.filter(owner_email="")[:2])

    def page(route: str, agent: Agent | None) -> str:
        return reverse(route, args=[agent.id]) if agent else ""

    steps = [
        SetupStep(
            "Set your email and password",
            "Without them, you need a link from the server's terminal to log in again.",
            bool(user.email),  # The account page takes a first email only together with a password.
            Role.VIEWER,
            reverse("account"),
        ),
        SetupStep(
            "Add your agent",
            "Name it, and choose a rubric to start from.",
            bool(first),
            Role.EDITOR,
            reverse("new_agent"),
        ),
        SetupStep(
            "Send its conversations",
            "Upload a file, call the API, or connect a help desk or your traces.",
            agents.filter(Exists(Conversation.objects.filter(agent=OuterRef("pk")))).exists(),
            Role.EDITOR,
            page("connect", first),
        ),
        SetupStep(
            f"Name an owner for {ownerless[0].name}" if ownerless else "Name an owner",
            "An agent's owner gets its alerts."
            + (" Other agents have none either." if ownerless[1:] else ""),
            bool(first) and not ownerless,
            Role.EDITOR,
            page("agent_details", ownerless[0] if ownerless else None),
        ),
        SetupStep(
            "Choose where alerts go",
            "Until you set up Slack, email or a webhook, nobody is told about a Critical conversation.",
            bool(channels_in_use()),
            Role.ADMIN,
            reverse("alerts"),
        ),
    ]
    own = [step for step in steps if user.role >= step.role]
    return [] if all(step.is_done for step in own) else own
