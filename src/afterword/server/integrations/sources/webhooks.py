"""Receives a vendor's webhook. The request is verified first, and stored before it is answered."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import InternalError, OperationalError, transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from afterword.core.errors import InputError
from afterword.server.integrations.sources import storing, unread
from afterword.server.integrations.sources.kinds import open_source
from afterword.server.integrations.sources.models import StoredSource
from afterword.server.platform.accounts.access import public
from afterword.server.platform.web.api import ApiError, explain, json_body
from afterword.sources.base import Received, SignatureError, SourceError, WebhookRequest, WebhookSource

_NO_SUCH_WEBHOOK = "No webhook has this address."


def is_known(token: str) -> bool:
    return StoredSource.objects.filter(token=token).exists()


@public
@csrf_exempt
@require_POST
def receive(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if not (row := StoredSource.objects.select_related("agent").filter(token=token).first()):
            raise Http404(_NO_SUCH_WEBHOOK)
        try:
            _store(row, _read(row, request))
        except InputError as error:
            _record_failure(row, "An event could not be read.", unread.reasons_for(row.agent, [error]))
            raise
        except ApiError as error:
            _record_failure(row, str(error), [])
            raise
    except (InputError, ApiError, Http404, OperationalError, InternalError) as error:
        return explain(error)
    return JsonResponse({"received": True})


def _read(row: StoredSource, request: HttpRequest) -> Received:
    try:
        source = open_source(row)
        assert isinstance(source, WebhookSource)
        headers = {name.lower(): value for name, value in request.headers.items()}
        source.verify(WebhookRequest(request.body, headers), timezone.now())
    except (SourceError, SignatureError) as error:
        raise ApiError(401, "unauthorized", f"A request could not be verified. {error}".strip()) from None
    if row.paused:
        with suppress(InputError):
            _mark_refused(row, source.read(json_body(request)))
        raise ApiError(503, "paused", "An event was refused, because the source is paused.")
    return source.read(json_body(request))


def _store(row: StoredSource, received: Received) -> None:
    if received.event_id:
        with _storing_event(row):
            for conversation in received.conversations:
                storing.append_event(row, conversation, received.event_id)
        error = received.error
    else:
        intake = storing.SourceIntake(row, received.conversations)
        with _storing_event(row):
            intake.save()
        error = next(iter(intake.errors), None)
    if error:
        raise error


@contextmanager
def _storing_event(row: StoredSource) -> Iterator[None]:
    with transaction.atomic():
        if not storing.locked(row):
            raise Http404(_NO_SUCH_WEBHOOK)
        yield
        StoredSource.objects.filter(pk=row.pk).update(last_event_at=timezone.now(), failures=0)


@transaction.atomic
def _mark_refused(row: StoredSource, received: Received) -> None:
    if storing.locked(row):
        for conversation in received.conversations:
            storing.mark_refused(row, conversation, received.event_id)


@transaction.atomic
def _record_failure(row: StoredSource, message: str, reasons: list[str]) -> None:
    failure = {"failures": F("failures") + 1, "last_error": message, "last_error_at": timezone.now()}
    if StoredSource.objects.filter(pk=row.pk).update(**failure):
        unread.keep(row, reasons)
