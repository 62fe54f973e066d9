"""Checks the alert channels and the SIEM destinations."""

from collections.abc import Iterator

from afterword.notifiers.notice import DeliveryError
from afterword.server.admin.operations.doctor.result import CheckResult, ok, problem, warning
from afterword.server.governance.siem.models import Gap
from afterword.server.governance.siem.status import LATE_SECONDS, Progress, progress_of_all
from afterword.server.monitoring.alerts import delivery
from afterword.server.monitoring.alerts.models import PERSONAL, ChannelType, Delivery
from afterword.server.setup.agents.models import Agent

_SUCCESS_MESSAGES = {
    ChannelType.SLACK: "Slack accepts the token, and knows the agents' owners.",
    ChannelType.EMAIL: "The mail server accepts the connection, and the login if there is one.",
    ChannelType.WEBHOOK: "The webhook's server answers.",
    ChannelType.SLACK_CHANNEL: "Slack accepts the token. Send a test to check the channel.",
}


def notifiers() -> Iterator[CheckResult]:
    if not (channel_types := delivery.channels_in_use()):
        yield warning(
            "No one is alerted to a Critical result.", "Set up Slack, email or a webhook on the Alerts page."
        )
    owners = sorted(set(Agent.objects.exclude(owner_email="").values_list("owner_email", flat=True)))
    for channel_type in channel_types:
        try:
            delivery.notifier_for(channel_type).check(owners)
            yield ok(_SUCCESS_MESSAGES[channel_type])
        except DeliveryError as error:
            remedy = f"Correct {channel_type.label} on the Alerts page, or the owner's email on the agent's."
            yield problem(str(error), remedy if error.permanent else "Check its address, and the network.")
    ownerless = Agent.objects.filter(owner_email="").values_list("id", flat=True)
    if set(channel_types) & set(PERSONAL) and (agents := list(ownerless[:10])):
        yield warning(
            f"These agents have no owner to alert: {', '.join(agents)}.", "Give each an owner's email."
        )
    if failed := Delivery.objects.filter(state=Delivery.State.FAILED).count():
        yield problem(
            f"Alerts that were not delivered: {failed:,}.",
            "Mend the cause, then send them again from Home.",
        )


def siem() -> Iterator[CheckResult]:
    yield from map(_destination, destinations := progress_of_all())
    if not destinations:
        yield ok("No destination is set up.")
    for gap in Gap.objects.select_related("destination").order_by("pk"):
        message = f"{gap.destination.name}: {gap}"
        if gap.closed_at:
            yield warning(message, "Raise AFTERWORD_SIEM_BACKLOG to outlast such an outage.")
        else:
            yield problem(message, "Bring the destination back, or raise AFTERWORD_SIEM_BACKLOG.")


def _destination(progress: Progress) -> CheckResult:
    destination = progress.destination
    message = f"{destination.name} is {progress.lag_in_words} behind. Events waiting: {progress.backlog:,}."
    if destination.paused:
        return warning(f"{message} It is paused.", "Resume it on the SIEM page.")
    if destination.failures:
        return problem(
            f"{message} {destination.last_error}",
            "Correct it on the SIEM page. Its events are kept meanwhile.",
        )
    if progress.lag_seconds > LATE_SECONDS:
        return problem(message, "Check that a worker is running, and that the destination keeps up.")
    return ok(message if progress.backlog else f"{destination.name} is up to date.")
