"""Walks all templates and routes. A new form fails here until it is guarded, or is listed."""

import re
from pathlib import Path

from django.test import Client

import afterword.server
from tests.server.test_access import filled, pages

TEMPLATES = {
    str(path).rpartition("/templates/")[2]: path.read_text(encoding="utf-8")
    for path in Path(afterword.server.__file__).parent.glob("*/*/templates/**/*.html")
}

# The number of forms in a template that replace no stored value, and so need no `{{ edit }}`.
REPLACE_NOTHING = {
    # These add something.
    **dict.fromkeys(["accounts/keys.html", "accounts/people.html", "onboarding/new_agent.html"], 1),
    **dict.fromkeys(["gallery/catalogues.html", "gallery/publish.html", "compliance/new_report.html"], 1),
    **dict.fromkeys(["issues/issues.html", "compliance/follow_up.html"], 1),  # A merge, and a note.
    **dict.fromkeys(["trials/ask/ask.html", "trials/ask/watch.html"], 1),
    **dict.fromkeys(["policy/tests.html", "policy/review_tests.html"], 1),
    "sources/add.html": 2,
    # These do something, or show what would be replaced before it is.
    **dict.fromkeys(["accounts/login.html", "accounts/join.html", "agents/details.html"], 1),
    **dict.fromkeys(["alerts/trial.html", "exports/export.html", "goldens/start.html"], 1),
    **dict.fromkeys(["trials/compare.html", "policy/proposals.html"], 1),
    **dict.fromkeys(["scorers/scorer.html", "onboarding/connect.html", "web/page.html"], 1),
    **dict.fromkeys(["goldens/upload.html", "rubrics/editor.html", "evaluations/list.html"], 1),
    **{"reflections/proposal.html": 2, "retention/privacy.html": 1},
    # These send another form's values again.
    **dict.fromkeys(["web/unsaved.html", "confirmations/confirm.html"], 1),
}


def posting_forms(template):
    forms = re.findall(r"(<form\b[^>]*>)(.*?)</form>", template, re.DOTALL)
    return [(tag, body) for tag, body in forms if 'method="post"' in tag or "hx-post" in tag]


def test_every_form_carries_the_token_that_tells_a_repeat():
    for name, template in TEMPLATES.items():
        for tag, body in posting_forms(template):
            assert "hx-post" in tag or "{% csrf_token %}" in body, name


def test_every_form_that_replaces_stored_values_is_checked_for_stale_edits():
    unchecked = {
        name: sum(not re.search(r"edit }}|{% label_edit", body) for _, body in posting_forms(template))
        for name, template in TEMPLATES.items()
    }
    assert {name: count for name, count in unchecked.items() if count} == REPLACE_NOTHING


def test_every_document_with_a_form_loads_the_script_that_guards_it():
    documents = {name: html for name, html in TEMPLATES.items() if "<html" in html}
    assert "forms.js" in documents.pop("web/document.html")
    assert not any("<form" in html for html in documents.values())


def test_every_page_gives_back_what_was_sent_after_the_login_ended(shop):
    for route in (route for route, name in pages() if name != "logout"):
        response = Client().post("/" + filled(route), {"note": "An hour's <work>", "key": "sk-1234"})
        assert response.status_code == 401, route
        assert "An hour&#x27;s &lt;work&gt;" in response.text, route
        assert "sk-1234" not in response.text, route
