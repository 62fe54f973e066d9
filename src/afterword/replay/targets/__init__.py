"""One file a protocol.

`open_target` knows only those that are reached over the network. `python` runs code, so no settings can
name it: the command line alone imports it.
"""

from collections.abc import Sequence

from afterword.core.golden import Golden
from afterword.replay.targets.a2a import A2aTarget
from afterword.replay.targets.adk import AdkTarget
from afterword.replay.targets.agui import AguiTarget
from afterword.replay.targets.base import Target
from afterword.replay.targets.ces import CesTarget
from afterword.replay.targets.openai import OpenAiTarget
from afterword.replay.targets.settings import TargetSettings
from afterword.replay.targets.tools import tools_named_in

__all__ = ["Target", "TargetSettings", "open_target"]


def open_target(settings: TargetSettings, suite: Sequence[Golden]) -> Target:
    """Makes no connection. A bare model with no tools of its own is offered those that `suite` names."""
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
