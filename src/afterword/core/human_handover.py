"""Detects that an agent handed a conversation over to a person. A transfer to another AI agent is not one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from afterword.core.conversation import HANDED_OVER, Message, answered_calls
from afterword.core.tool_failure import has_failed

# The readers put these in the metadata: the reasons of Vapi, Retell and ElevenLabs, and Intercom's state.
_ENDINGS = {
    "ended_reason": re.compile(
        "assistant-forwarded-call|call_transfer|transfer_bridged|Call was transferred to number.*"
    ),
    "fin_resolution": re.compile("escalated|routed_to_team"),
}

# A tool's name is matched as words. "transfer_funds" and "transfer_to_billing_agent" must not match.
_PERSON = r"(humans?|person|live (agent|chat|support)|operator|representative|staff)"
_SUBJECT = "(call|caller|case|chat|conversation|customer|issue|ticket|user)"
_TOOL = re.compile(
    rf"(transfer|hand ?(off|over)|forward|route|connect|request|talk|speak) "
    rf"(({_SUBJECT} )?(to|with) )?(an? )?{_PERSON}"
    r"( (agents?|support|team|operator|transfer|hand ?(off|over)|help|assistance))?"
    rf"|{_PERSON} (agent )?(hand ?(off|over)|transfer|escalation|takeover)"
    r"|(transfer|forward) (call|to number)|(warm|cold|call) transfer|hand ?(off|over)"
    rf"|escalate( {_SUBJECT})?( to (an? )?({_PERSON}|manager|supervisor|support)( \w+)?)?"
)


def is_handed_over(metadata: Mapping[str, Any], used_handover_tool: bool) -> bool:
    """Go by the sender's own flag, else by how the call ended or by the agent's tools."""
    if isinstance(flag := metadata.get(HANDED_OVER), bool):
        return flag
    ended_so = any(ending.fullmatch(str(metadata.get(key, ""))) for key, ending in _ENDINGS.items())
    return ended_so or used_handover_tool


def uses_handover_tool(messages: Sequence[Message]) -> bool:
    """Tell whether the agent called a hand-over tool, and the call did not fail."""
    calls = {
        (index, place)
        for index, message in enumerate(messages)
        for place, call in enumerate(message.tool_calls)
        if is_handover_tool(call.function.name)
    }
    # A call often has no result, since the hand-over ends the agent's part.
    failed = (
        call for index, call in answered_calls(messages) if call in calls and has_failed(messages[index])
    )
    return bool(calls and calls.difference(failed))


def is_handover_tool(name: str) -> bool:
    own_name = re.split(r"__|[./:]", name[-200:])[-1]  # Without the name of its server or toolset.
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", own_name)
    return bool(_TOOL.fullmatch(" ".join(words).lower().removesuffix(" tool")))
