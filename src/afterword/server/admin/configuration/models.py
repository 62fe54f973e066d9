from django.db import models

from afterword.server.setup.agents.models import Agent


class AppliedSettings(models.Model):
    """What earlier applies did, so that the next one can tell their changes from edits in the browser.

    The server has to remember this, because CI applies from a fresh checkout and commits nothing back.
    """

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True)
    # For each part, and each base that it was applied from: the digests of what was sent and what was stored,
    # and then the API keys that have sent it, by name.
    parts = models.JSONField(default=dict)
