"""What other features ask of this one: results to watch, and the words of its alerts."""

from typing import Any

from django.dispatch import receiver

from afterword.server.alerts import wording
from afterword.server.analytics import drift, notices, subscriptions
from afterword.server.evaluations.running import Finished, evaluations_finished

wording.writes(drift.TOPIC)(notices.drift_alert)
wording.writes(subscriptions.DIGEST)(notices.weekly_digest)


@receiver(evaluations_finished)
def watch_for_drift(finished: list[Finished], **_: Any) -> None:
    drift.observe(*(each.run for each in finished))
