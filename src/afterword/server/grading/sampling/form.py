"""The Sampling page's form, which shows the rate as a percentage and each `always` rule as a line."""

from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from afterword.core.errors import InputError, parse
from afterword.core.sampling import MAX_BUDGET, MAX_RULES, MIN_PROBABILITY, AlwaysRule, Sampling
from afterword.server.platform.web.forms import LinesField


def as_fields(sampling: Sampling) -> dict[str, str]:
    budget = sampling.daily_budget_usd
    return {
        "budget": "" if budget is None else f"{budget:.12g}",
        "always": "\n".join(map(str, sampling.always)),
        "percentage": f"{100 * sampling.rate:.12g}",
    }


class SamplingForm(forms.Form):
    budget = forms.FloatField(min_value=0, max_value=MAX_BUDGET, required=False)
    always = LinesField(rows=3, required=False)
    percentage = forms.FloatField(min_value=0, max_value=100)

    def __init__(self, data: QueryDict | None, stored: Sampling) -> None:
        super().__init__(data, initial=as_fields(stored))
        self.fields["budget"].widget.attrs["placeholder"] = "No limit"
        self.fields["always"].widget.attrs["placeholder"] = "plan = gold"
        # A line that nobody edited is not read again, since a key or a value may hold "=" or "and".
        self._stored_rules = {str(rule).strip(): rule for rule in stored.always}

    def clean_percentage(self) -> float:
        rate = float(Decimal(str(self.cleaned_data["percentage"])) / 100)
        if 0 < rate < MIN_PROBABILITY:
            raise forms.ValidationError(f"Enter 0, or at least {100 * MIN_PROBABILITY:g}.")
        return rate

    def clean_always(self) -> list[AlwaysRule]:
        lines = enumerate(map(str.strip, self.cleaned_data["always"].split("\n")), 1)
        rules = [self._stored_rules.get(line) or _read_rule(number, line) for number, line in lines if line]
        if len(rules) > MAX_RULES:
            raise forms.ValidationError(f"The limit is {MAX_RULES} lines, and this has {len(rules):,}.")
        return rules

    def as_change(self) -> dict[str, Any]:
        rate, rules, budget = (self.cleaned_data[name] for name in ("percentage", "always", "budget"))
        return {"rate": rate, "always": [rule.model_dump() for rule in rules], "daily_budget_usd": budget}


def _read_rule(number: int, line: str) -> AlwaysRule:
    conditions = line.split(" and ")
    if not all("=" in condition for condition in conditions):  # The "and" is part of a value.
        conditions = [line]
    metadata: dict[str, str] = {}
    for condition in conditions:
        key, _, value = map(str.strip, condition.partition("="))
        key, value = key.removeprefix("metadata."), value.strip('"“”')
        if not key or not value or key.endswith(("!", "<", ">")) or value.startswith("="):
            raise forms.ValidationError(f"Line {number} should be a key, = and a value, such as plan = gold.")
        if key in metadata:
            raise forms.ValidationError(f"Line {number} names {key} twice. Give each value its own line.")
        metadata[key] = value
    try:
        return parse(AlwaysRule, {"metadata": metadata})
    except InputError as error:
        raise forms.ValidationError(f"Line {number}: {error.problems[0].message}.") from None
