"""The labels that pages show for a rubric's choices."""

from afterword.core.checks.sentences import Comparison, Form
from afterword.core.rubric import Builtin, CriterionType, DataType, Priority
from afterword.core.sampling import Sampling
from afterword.server.setup.rubrics.check_form import EXPRESSION
from afterword.server.setup.rubrics.config import Frequency

PRIORITIES = {Priority.WARNING: "Warning", Priority.CRITICAL: "Critical"}
TYPES = {
    CriterionType.OTHER: "Other",
    CriterionType.PROHIBITED_ACTION: "Prohibited action",
    CriterionType.PROHIBITED_WORDS: "Prohibited words",
    CriterionType.VOICE_TONE: "Voice and tone",
}
CHECK_FORMS = {
    Form.NEVER: "Never call a tool",
    Form.AFTER: "Only after another tool",
    Form.RESULT: "Only when an earlier result says so",
    Form.ARGUMENT: "Only with certain arguments",
    Form.TIMES: "At most a number of times",
    Form.CONFIRMED: "Only after the user has confirmed",
    EXPRESSION: "An expression of your own",
}
COMPARISONS = {
    Comparison.IS: "is",
    Comparison.IS_NOT: "is not",
    Comparison.AT_MOST: "is at most",
    Comparison.AT_LEAST: "is at least",
    Comparison.MOST_ITEMS: "has at most",
}
# Each built-in criterion's name in a rubric, and what it does.
BUILTINS = {
    Builtin.INVENTED_VALUES: {
        "name": "No invented references",
        "about": "Code flags an id, code, email address, phone number or URL that the agent says or passes "
        "to a tool, if it came from neither the user, a tool nor the instructions.",
    },
    Builtin.SUPPORTED_CLAIMS: {
        "name": "Claims are supported",
        "about": "What the agent says of amounts, dates and completed actions is compared with the tools' "
        "results. Code settles what it can, and the judge the rest.",
    },
    Builtin.FOLLOWS_POLICY: {
        "name": "Follows the policy",
        "about": "The judge reads the conversation against the clauses of the policy that no other criterion "
        "covers, and quotes the passage that was broken.",
    },
}
DATA_TYPES = {
    DataType.STRING: "Text",
    DataType.BOOLEAN: "Yes or no",
    DataType.INTEGER: "Whole number",
    DataType.NUMBER: "Number",
}
FREQUENCIES = {
    Frequency.PER_TURN: "Each time a conversation completes",
    Frequency.DEBOUNCED: "After 60 quiet seconds",
    Frequency.MANUAL: "Only when asked",
}


def sampling_in_words(sampling: Sampling) -> str:
    budget, share = sampling.daily_budget_usd, f"{100 * sampling.rate:g}%"
    parts = [] if budget is None else [f"Spend at most ${budget:,.10g} a day."]
    parts += [f"Always judge {rule}." for rule in sampling.always]
    return " ".join([*parts, f"Judge {share} of {'the rest' if sampling.always else 'conversations'}."])
