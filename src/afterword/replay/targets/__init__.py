"""Targets: the agents that goldens are replayed against, with one module for each protocol.

`open_target` opens only network targets. The `python` target runs code, so settings cannot name it, and only
the command line imports it.
"""

from collections.abc import Sequence

from afterword.core.golden import Golden
from afterword.replay.targets.a2a import A2aTarget
from afterword.replay.targets.adk import AdkTarget
from afterword.replay.targets.agui import AguiTarget
from afterword.replay.targets.base import Target
from afterword.replay.targets.ces import CesTarget
from afterword.replay.targets.endpoint import EndpointTarget
from afterword.replay.targets.openai import OpenAiTarget
from afterword.replay.targets.settings import TargetSettings, tools_named_in

__all__ = ["Target", "TargetSettings", "open_target"]


def open_target(settings: TargetSettings, suite: Sequence[Golden]) -> Target:
    """Create a target without connecting. A bare model with no tools is offered those that `suite` names."""
    match settings.kind:
        case "openai":
            return OpenAiTarget(settings, tools_named_in(suite) if settings.tools is None else settings.tools)
        case "adk":
            return AdkTarget(settings)
        case "a2a":
            return A2aTarget(settings)
        case "agui":
            return AguiTarget(settings)
        case "ces":
            return CesTarget(settings)
        case "http":
            return EndpointTarget(settings)
