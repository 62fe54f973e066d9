"""The page where a question is asked, and the page of its cost and its answer."""

from typing import Any, get_args

from django import forms
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.core.question import MAX_QUESTION
from afterword.core.rubric import MAX_NAME
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.views.chips import filter_context
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.grading.trials.ask import questions
from afterword.server.grading.trials.ask.answers import answers_to
from afterword.server.grading.trials.models import Question, Trial, TrialStep
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.tasks.heartbeat import activities
from afterword.server.platform.web.api import ApiError
from afterword.server.platform.web.forms import number, refuse, render_form
from afterword.server.setup.usage import credits

EARLIER_SHOWN = 50


class WatchForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, error_messages={"required": "Give it a name."})
    watch_as = forms.ChoiceField(choices=[(each, each) for each in get_args(questions.WatchAs)])


@requires(Role.VIEWER, to_change=Role.EDITOR)
def ask(request: HttpRequest) -> HttpResponse:
    """Take a question about the conversations that the address filters for, as a list's does."""
    form, text, problem = FilterForm(request.GET), request.POST.get("question", ""), ""
    selection = form.selection()
    if request.method == "POST":
        try:
            return redirect("question", questions.ask(text, selection).pk)
        except InputError as error:
            problem = str(error)
    started = Trial.objects.filter(question=OuterRef("pk"), started_at__isnull=False)
    askable, without_model = questions.agents_in(selection)
    context = {
        **filter_context(form),
        "text": text,
        "problem": problem,
        "max_length": MAX_QUESTION,
        "askable": askable,
        "without_model": without_model,
        "earlier": Question.objects.filter(Exists(started)).order_by("-pk")[:EARLIER_SHOWN],
    }
    return render_form(request, "trials/ask/ask.html", context, 400 if problem else 200)


@requires(Role.VIEWER, to_change=Role.EDITOR)
def question(request: HttpRequest, question_id: int) -> HttpResponse:
    asked = get_object_or_404(Question, pk=question_id)
    if request.method == "POST":
        try:
            if "start" in request.POST:
                questions.start(asked, number(request.POST, "start"))
            else:
                (questions.stop if "stop" in request.POST else questions.plan_sample)(asked)
        except (ApiError, InputError) as error:
            refuse(request, str(error))
        return redirect("question", asked.pk)
    if request.GET.get("seen") == _page_version(asked):
        return HttpResponse(status=204)
    return render(request, "trials/ask/question.html", _context(asked))


@requires(Role.EDITOR)
@require_POST
def keep_watching(request: HttpRequest, question_id: int) -> HttpResponse:
    asked, form = get_object_or_404(Question, pk=question_id), WatchForm(request.POST)
    if form.is_valid():
        try:
            questions.keep_watching(asked, author=str(person(request)), **form.cleaned_data)
            return redirect("question", asked.pk)
        except InputError as error:
            form.add_error(None, f"{error}.")
    return render_form(request, "trials/ask/question.html", _context(asked) | {"watch": form}, 400)


def _context(asked: Question) -> dict[str, Any]:
    stamp, is_running = _page_version(asked), questions.is_running(asked)  # Read these before the answers.
    selection = Filter(**asked.selection).model_copy(update={"up_to": None})
    askable, without_model = questions.agents_in(selection)
    answers, cost, left = answers_to(asked), questions.cost_of(asked), credits.remaining_for_background()
    return {
        "question": asked,
        "stamp": stamp,
        "is_running": is_running,
        "answers": answers,
        "can_read_more": answers.unanswered and answers.total - answers.unanswered < questions.MAX_READ,
        "cost": cost,
        "dollars": cost and credits.dollars_for(cost.credits),
        "left": left,
        "is_short": cost and left is not None and cost.needed_credits > left,
        "list_url": selection.url()
        if selection not in (Filter(agent=selection.agent), Filter(ids=[]))
        else "",
        "askable": askable,
        "without_model": without_model,
        "watched": [(v.agent, words) for v in askable for words in questions.watched_as(asked, v)],
        "activities": activities(),
    }


def _page_version(asked: Question) -> str:
    """Return a value that changes whenever the page would, so that a poll can skip rendering."""
    done = TrialStep.objects.filter(trial__question=asked, done=True).count()
    return ":".join(map(str, [questions.is_running(asked), done, *activities()]))
