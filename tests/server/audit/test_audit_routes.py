"""Walks every route. A new one fails here until request_audit/routes.py words it, or leaves it out."""

import inspect
import re

from django.apps import apps
from django.urls import get_resolver

from afterword.server.api import api
from afterword.server.governance.request_audit import routes
from afterword.server.governance.request_audit.watched import WATCHED
from tests.server.test_access import name_of
from tests.server.test_access import routes as urls

CHANGING = {*routes.CHANGES, *routes.ERASURES}
READING = {*routes.VIEWS, *routes.EXPORTS, *routes.UNRECORDED, *routes.EXEMPT}
PAGES = {name for route, name in urls() if not route.startswith("api/v1/")}
OPERATIONS = {
    f"api:{operation.view_func.__name__}": operation.methods
    for _, router in api._routers
    for view in router.path_operations.values()
    for operation in view.operations
}


def test_every_page_is_accounted_for():
    assert set() == PAGES - CHANGING - READING


def views(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from views(pattern.url_patterns)
        else:
            yield name_of(pattern), pattern.callback


def test_a_page_that_is_listed_only_as_a_view_takes_no_form():
    """A POST to such a page is recorded as a view, which would hide a change."""
    only_viewed = PAGES & routes.VIEWS.keys() - CHANGING
    sources = {
        name: inspect.getsource(view)
        for name, view in views(get_resolver().url_patterns)
        if name in only_viewed
    }
    assert sources.keys() == only_viewed
    take_forms = [name for name, source in sources.items() if re.search(r"POST|posted\(|FILES", source)]
    assert take_forms == ["try_by_code", "preview_source"]  # They are sent a draft, and store nothing.


def test_every_api_route_is_accounted_for_by_its_method():
    assert {name for name, methods in OPERATIONS.items() if methods == ["GET"]} - READING == set()
    changing = {name for name, methods in OPERATIONS.items() if methods != ["GET"]}
    only_views = {"api:diff_settings"} & routes.VIEWS.keys()  # It is a POST because it needs a body.
    assert changing - CHANGING - {*routes.EXPORTS, *routes.EXEMPT, *only_views} == set()


def test_no_words_are_left_over_from_a_route_that_has_gone():
    assert {*PAGES, *OPERATIONS} >= CHANGING | READING
    assert routes.ATOMIC <= CHANGING
    assert {route for watched in WATCHED for route in watched.routes} <= CHANGING


def test_every_watched_field_exists():
    for watched in WATCHED:
        model = apps.get_model(watched.model)
        for field in filter(None, [watched.label, *watched.shown, *watched.named]):
            assert hasattr(model, field.partition(".")[0]), (watched.model, field)
