"""The columns of a golden spreadsheet, and what to do about a mistake in each."""

from afterword.core.golden import ANY_AGENT, Action, GoldenStep, Rules, Scenario

REQUIRED = ["display_name", "turn_index", "action_type"]
METADATA = ["evaluation_id", "description", "tags", "evaluation_groups"]
RULES = list(Rules.model_fields)
SCENARIO = [f"scenario_{name}" for name in Scenario.model_fields]
JSON = ["criteria", "recording"]  # Cells of a golden's first row that hold JSON.
STEP = [name for name in GoldenStep.model_fields if name not in REQUIRED]

OWN = ["event_name", "text_match", "skip", *RULES, *SCENARIO, *JSON]
GOOGLE = [name for name in (*REQUIRED, *METADATA, *STEP) if name not in OWN]
ALL = [*GOOGLE, *OWN]

GOOGLE_ACTIONS = list(Action)[:8]

_JSON = 'Write an object with double quotes, such as {"order_id": "A-77"}.'
REMEDIES = {
    "display_name": "Give each golden a short name of its own.",
    "turn_index": "Number the turns 1, 2, 3; the rows of one turn share its number.",
    "action_type": f"Use one of {', '.join(Action)}.",
    "response_agent": f"Name the agent that should answer, or write {ANY_AGENT} for any.",
    "text_content": "Write what is said.",
    "image_mime_type": "Use image/png, image/jpeg, image/webp, image/heic or image/heif.",
    "image_content": "Paste the whole image as base64, or as a data URL.",
    "tool_name": "Name the tool.",
    "tool_call_args_json": _JSON,
    "tool_response_json": _JSON,
    "updated_variables_json": _JSON,
    "agent_transfer_target": "Name the agent that should take over.",
    "event_name": "Name the event, such as welcome.",
    "skip": "Write TRUE, or leave it empty.",
    "criteria": 'Write a list as in a rubric, such as [{"name": "Kind", "prompt": "The agent is kind."}].',
    "recording": "Export the test again. JSON Lines keeps what is too long for a spreadsheet.",
    "scenario_goal": "Say what the simulated user wants.",
}
