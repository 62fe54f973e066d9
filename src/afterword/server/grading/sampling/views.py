from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from afterword.core.evaluation import ErrorCode
from afterword.core.metadata import matching_pairs
from afterword.judge.prices import likely_price
from afterword.server.grading.evaluations.models import State
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.rollups import counts, spans
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.sampling import forecast, recent_metadata, usual_reservation
from afterword.server.grading.sampling.form import SamplingForm, as_fields
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.forms import posted, render_form
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.config import EvaluationConfig
from afterword.server.setup.rubrics.versions import change_rubric, current_version
from afterword.server.setup.usage import credits


@requires(Role.VIEWER, to_change=Role.EDITOR)
def sampling(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    edit = Edit(posted(request), lambda: _stored(agent.id), agent)
    config = current_version(agent.id).config
    form = SamplingForm(posted(request), config.sampling)
    if form.is_valid() and edit.save(
        lambda: change_rubric(agent, {"sampling": form.as_change()}, str(person(request)))
    ):
        messages.success(request, "Saved. It applies to conversations from now on.")
        return redirect("sampling", agent.id)
    context = {"agent": agent, "form": form, "edit": edit, "config": config}
    return render_form(
        request, "sampling/sampling.html", context | _today(agent.id) | _outlook(agent.id, config)
    )


def _stored(agent_id: str) -> Values:
    """Return the settings under the names that a notice of someone else's change uses."""
    fields = as_fields(current_version(agent_id).config.sampling)
    return {
        "The daily budget in dollars": fields["budget"],
        "What is always judged": fields["always"],
        "The percentage of the rest": fields["percentage"],
    }


def _today(agent_id: str) -> dict[str, Any]:
    midnight = credits.day_start()
    tally = counts.total(agent_id, midnight, None, [RollupKind.STATE])
    by_code_alone = sum(number for (state, _), number in tally.reasons.items() if state == State.GRADED)
    return {
        "midnight": midnight,
        "judged": tally.states[State.GRADED] - by_code_alone,
        "conversations": tally.conversations,
        "not_sampled": sum(tally.reasons[state, ErrorCode.NOT_SAMPLED] for state in State),
        "not_sampled_url": Filter(agent=agent_id, since=midnight, reason=ErrorCode.NOT_SAMPLED.value).url(),
        "spent": credits.spent_today(agent_id),
    }


def _outlook(agent_id: str, config: EvaluationConfig) -> dict[str, Any]:
    """Work out the share that is being judged now, and what a day like the last 24 hours would cost."""
    sampling, spec = config.sampling, catalogue.describe(config.model_name)
    budget, expected = credits.daily_budget(sampling, spec), forecast(agent_id, config)
    recent = [matching_pairs(metadata) for metadata in recent_metadata(agent_id)]
    share, needed, is_used_up = sampling.rate, usual_reservation(agent_id, config), False
    if budget is not None:
        left = credits.left_today(credits.Limits(agent_id, daily=budget), Priority.LIVE)
        is_used_up = left < needed
        share = 0 if is_used_up else expected.probability(sampling.rate, left)
    since = spans.start_of(spans.quarter_of(timezone.now() - timedelta(days=1)))
    volume = counts.total(agent_id, since, None, [RollupKind.STATE]).conversations
    everything = volume * expected.cost
    of_always = everything * expected.always_share
    at_the_rate = of_always + (everything - of_always) * sampling.rate
    return {
        "is_free": not spec.is_hosted,
        "is_priced": likely_price(spec, config, 0) is not None,
        "budget": budget,
        "needed": needed,
        "is_used_up": is_used_up,
        "share": f"{100 * share:.3g}%",
        "is_paced": share < sampling.rate,
        "volume": volume,
        "cost_of_one": expected.cost,
        "cost_of_everything": everything,
        "cost_of_always": of_always,
        "expected_cost": at_the_rate if budget is None else min(at_the_rate, budget),
        "unmatched": [r for r in sampling.always if recent and not any(r.pairs <= pairs for pairs in recent)],
    }
