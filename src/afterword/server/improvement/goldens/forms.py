"""The forms for a run, a schedule and a target. They feed the same functions that the API calls."""

import json
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.text import capfirst

from afterword.core.errors import InputError, errors_within
from afterword.formats.text import load_json
from afterword.replay.targets.settings import KINDS_WITH
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.models import LabelKind
from afterword.server.improvement.goldens.schedules import DAYS
from afterword.server.improvement.goldens.targets import PROTOCOLS
from afterword.server.platform.web.forms import LinesField, secret_field
from afterword.server.setup.agents.models import Agent

_JSON_FIELDS = ("tools", "request")

# Each pass rule's label and choices. The first choice is the default.
RULES = {
    "min_similarity": (
        "Meaning of the text",
        {
            "3": "Mostly the same (3 of 4)",
            "4": "The same (4 of 4)",
            "2": "Partly the same (2 of 4)",
            "1": "Related (1 of 4)",
            "0": "Not checked",
        },
    ),
    "extra_text": ("Text that wasn't expected", {"allow": "Is allowed", "fail": "Fails"}),
    "extra_tool_calls": ("Calls that weren't expected", {"fail": "Fail", "allow": "Are allowed"}),
    "tool_order": ("Order of calls", {"any": "Any", "listed": "As listed"}),
    "tool_arguments": ("Arguments", {"subset": "May be more than expected", "exact": "Exactly as expected"}),
    "replay": (
        "Each turn starts from",
        {"stable": "The expected history", "running": "What the agent really did"},
    ),
}


class Form(forms.Form):
    def refuse(self, error: InputError) -> None:
        """Show each problem at its field, or at the top of the form if it has no field."""
        for problem in error.problems:
            name = problem.place.removeprefix("rules.").replace("scenario.", "scenario_")
            if name in self.fields:
                self.add_error(name, f"This {problem.message}.")
            else:
                self.add_error(None, f"{capfirst(str(problem)).rstrip('.')}.")


class RulesForm(Form):
    """A form with the pass rules. A rule that is left empty is inherited from the run or the defaults."""

    def __init__(self, *args: Any, unset: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        for name, (label, choices) in RULES.items():
            empty = unset or f"{next(iter(choices.values()))} (default)"
            self.fields[name] = forms.ChoiceField(label=label, choices={"": empty} | choices, required=False)

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RULES]

    def has_rules(self) -> bool:
        return any(field.value() not in (None, "") for field in self.rule_fields())

    def rules(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in RULES if self.cleaned_data[name]}


class RunForm(RulesForm):
    repeat = forms.IntegerField(
        label="Times to run each test",
        min_value=1,
        max_value=100,
        initial=1,
        help_text="A test passes only if it passes every time.",
    )

    def __init__(self, agent: Agent, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for kind in LabelKind:
            counts = library.label_counts(agent, kind)
            # Keep a chosen tag or group that no golden has any more, or it would silently become "any".
            counts.setdefault(self.initial.get(kind.value, ""), 0)
            choices = {name: f"{name} ({number:,})" for name, number in counts.items() if name}
            self.fields[kind.value] = forms.ChoiceField(choices={"": f"Any {kind}"} | choices, required=False)

    def values(self) -> dict[str, Any]:
        return {k: v for k, v in self.cleaned_data.items() if k not in RULES} | {"rules": self.rules()}


class StartForm(RunForm):
    search = forms.CharField(label="Only names that contain", required=False)


class ScheduleForm(RunForm):
    every = forms.ChoiceField(
        label="Run every",
        initial="day",
        choices={"hour": "Hour", "day": "Day", "weekday": "Monday to Friday"} | {d: d.title() for d in DAYS},
    )
    at = forms.CharField(
        initial="06:00",
        widget=forms.TimeInput({"type": "time"}),
        help_text="For an hourly run, only the minutes count.",
    )
    time_zone = forms.ChoiceField(choices=lambda: [(name, name) for name in sorted(available_timezones())])


class TargetForm(Form):
    kind = forms.ChoiceField(label="Protocol", choices=PROTOCOLS)
    url = forms.CharField(label="Address", max_length=2_000)
    key = secret_field("Key", help_text="Sent as a bearer token.")
    remove_key = forms.BooleanField(label="Remove the stored key", required=False)
    headers = LinesField(
        label="Other headers", rows=2, required=False, help_text="One a line, as Name: value."
    )
    remove_headers = forms.BooleanField(label="Remove the stored headers", required=False)
    model = forms.CharField(required=False, help_text="Leave it empty if the server has only one.")
    request = LinesField(
        label="Request template",
        rows=5,
        required=False,
        help_text="The JSON to post. Its values can hold {{message}}, {{session_id}}, {{messages}}, "
        "{{history}}, {{instructions}} and {{variables}}. If empty, Afterword sends message, messages, "
        "session_id and variables, or what Dify, Flowise, n8n or Rasa expects at its own address. "
        "Put no secret here.",
    )
    reply_path = forms.CharField(
        required=False, help_text="Such as data.answer. If empty, Afterword looks for the reply."
    )
    session_path = forms.CharField(
        label="Session id path",
        required=False,
        help_text="Only if the agent makes its own ids: a path, or header:NAME. Cookies need no setting.",
    )
    tool_calls_path = forms.CharField(
        required=False, help_text="If the reply lists the tools that were called."
    )
    # This is a text area, since Enter in a one-line field would save the target.
    test_message = LinesField(label="Message to send", rows=2, initial="Hello", required=False)
    instructions = LinesField(
        rows=4,
        required=False,
        help_text="Leave it empty to test the agent's current instructions. Otherwise tests send "
        "these instead, and miss later changes to the agent.",
    )
    tools = LinesField(
        rows=4,
        required=False,
        help_text="A JSON list, each with a name, a description and parameters. For chat completions, leave "
        "it empty to use the agent's own or, if it has none, those that the test cases name.",
    )
    shows = forms.CharField(
        label="What the agent reveals",
        required=False,
        help_text="Write none if it runs its own tools and returns only text, or some of tool_calls, "
        "transfers and variables. If empty, the protocol decides.",
    )
    timeout = forms.FloatField(label="Seconds to wait for each answer", initial=120, max_value=3_600)

    @staticmethod
    def initial_of(settings: str) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(settings)
        shows = values["shows"]
        for name in _JSON_FIELDS:
            is_set = values.get(name) is not None
            values[name] = json.dumps(values[name], indent=2, ensure_ascii=False) if is_set else ""
        return values | {
            "shows": "" if shows is None else ", ".join(shows) or "none",
            "timeout": f"{values['timeout']:g}",
        }

    def values(self) -> dict[str, Any]:
        given = self.cleaned_data
        kind, shows = given["kind"], given["shows"].replace(",", " ").split()
        values = {name: given[name] for name in ("kind", "url", "timeout")} | {
            "key": given["key"] or ("" if given["remove_key"] else None),
            "headers": _headers(given["headers"]) or ({} if given["remove_headers"] else None),
            "shows": [sight for sight in shows if sight != "none"] if shows else None,
        }
        # The page hides the fields of other protocols, but still sends them.
        for name in (name for name, kinds in KINDS_WITH.items() if kind in kinds and given[name]):
            with errors_within(name):
                values[name] = load_json(given[name]) if name in _JSON_FIELDS else given[name]
        return values

    def hide_secrets(self) -> None:
        """Keep the submitted headers out of the page when the form is shown again, since they are secret."""
        self.add_error(
            None, "Nothing was saved. Enter the key and the headers again, as they are never shown."
        )
        self.data = {name: self.data[name] for name in self.data if name != "headers"}


def _headers(text: str) -> dict[str, str]:
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise InputError.at("headers", "should have one header a line, as Name: value")
    return {name.strip(): value for name, _, value in lines}
