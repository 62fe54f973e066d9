"""Two people open one form. The second to save is told, keeps their input, and may save it on purpose."""

import pytest

from afterword.server.grading.scorers.models import Scorer
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.platform.accounts.models import Role, User
from afterword.server.platform.web.unsaved import not_saved
from afterword.server.setup.agents.models import Agent
from tests.server.reflections.conftest import endpoint, kettles, proposal  # noqa: F401
from tests.support.forms import form_with

STALE = "omeone else changed this while you were editing"
EMAIL = {"email-sender": "a@example.com"}
STEPS = '[{"turn_index": 1, "action_type": "INPUT_TEXT", "cells": {"text_content": "Hi"}}]'


def assert_guarded(client, page, field, theirs, mine, others=None, address=None):
    def opened(response=None):
        form = form_with(field, response or client.get(page))
        form.values |= others or {}
        form.action = address or form.action
        return form

    first, second = opened(), opened()
    assert STALE not in first.send({field: theirs}).text
    refused = second.send({field: mine})
    assert STALE in refused.text
    assert STALE in second.send({field: mine}).text  # A reload is no decision.
    assert opened().values[field] == [theirs]
    again = opened(refused)
    assert again.values[field] == [mine]
    assert STALE not in again.send().text
    assert opened().values[field] == [mine]


@pytest.mark.parametrize(
    ("page", "field", "theirs", "mine", "others"),
    [
        ("/agents/shop/rubric", "language", "French", "German", {}),
        ("/agents/shop/instructions", "instructions", "Theirs.", "Mine.", {}),
        ("/agents/shop/details", "description", "Theirs.", "Mine.", {}),
        ("/agents/shop/privacy", "days", "30", "60", {}),
        ("/tests/shop/target", "url", "http://a.example/v1", "http://b.example/v1", {}),
        ("/tests/shop/schedule", "at", "07:00", "08:00", {}),
        ("/reflections/shop/", "every", "week", "never", {}),
        ("/agents/shop/sampling", "budget", "30", "60", {}),
        ("/usage", "limit", "100", "200", {}),
        ("/alerts", "address", "https://a.example", "https://b.example", {}),
        ("/alerts", "email-host", "a.example", "b.example", EMAIL),
    ],
)
def test_a_second_editor_is_told_and_may_then_save(shop, admin, page, field, theirs, mine, others):
    assert_guarded(admin, page, field, theirs, mine, others)


def test_a_second_editor_of_the_redaction_is_told(shop, admin):
    page = "/agents/shop/privacy"
    assert_guarded(admin, page, "phone_region", "DE", "FR", address="/agents/shop/redaction")


def test_a_second_editor_of_a_role_is_told(admin):
    User.objects.create(email="ann@example.com", role=Role.EDITOR)
    assert_guarded(admin, "/people", "role", str(Role.VIEWER.value), str(Role.ADMIN.value))


def test_a_second_editor_of_a_siem_destination_is_told(admin):
    page = form_with("address", admin.get("/siem/new/syslog")).send(address="tls://a.example:1")["Location"]
    assert_guarded(admin, page, "name", "Theirs", "Mine")


def test_a_second_editor_of_a_proposal_is_told(admin, proposal):  # noqa: F811
    assert_guarded(admin, f"/reflections/shop/proposals/{proposal['id']}/edit", "text", "Theirs.", "Mine.")


def test_changes_to_different_fields_and_equal_changes_are_no_conflict(shop, admin):
    first, second, third = (form_with("description", admin.get("/agents/shop/details")) for _ in range(3))
    first.send(description="Sells.")
    assert second.send(name="Store").status_code == third.send(description="Sells.").status_code == 302
    assert Agent.objects.values_list("name", "description").get() == ("Store", "Sells.")


@pytest.fixture
def scorer_form(shop, admin):
    address = form_with("name", admin.get("/agents/shop/scorers/new")).send(name="Tone")["Content-Location"]
    return lambda: form_with("name", admin.get(address))


def test_a_second_editor_of_a_scorer_is_told(scorer_form):
    first, second = scorer_form(), scorer_form()
    first.send(name="Theirs")
    refused = second.send(name="Mine")
    assert STALE in refused.text
    assert Scorer.objects.get().name == "Theirs"
    second.send(name="Mine", edit_version=refused.context["edit"].version)
    assert Scorer.objects.get().name == "Mine"


def test_a_scorer_that_was_deleted_meanwhile_can_be_saved_as_a_new_one(scorer_form):
    form = scorer_form()
    Scorer.objects.all().delete()
    form.action = form.send(name="Mine")["Content-Location"]
    assert not Scorer.objects.exists()
    form.send(name="Mine")
    assert Scorer.objects.get().name == "Mine"


def test_the_draft_of_a_deleted_golden_can_be_saved_as_a_new_one(shop, admin):
    page = form_with("steps", admin.get("/tests/shop/cases/new")).send(display_name="A", steps=STEPS)[
        "Location"
    ]
    form = form_with("steps", admin.get(page))
    StoredGolden.objects.all().delete()
    refused = form.send(description="An hour's work", steps=STEPS)
    assert "was deleted while you were editing" in refused.text
    assert not StoredGolden.objects.exists()
    form_with("steps", refused).send(steps=STEPS)
    assert StoredGolden.objects.get().golden.description == "An hour's work"


def test_a_form_for_an_agent_that_was_deleted_gives_back_its_text(shop, admin):
    form = form_with("instructions", admin.get("/agents/shop/instructions"))
    Agent.objects.all().delete()
    assert form_with("instructions", form.send(instructions="Mine.")).values["instructions"] == ["Mine."]


def test_a_rubric_sent_after_the_login_ended_is_saved_after_logging_in_again(shop, admin):
    admin.handler.enforce_csrf_checks = True
    form, before = form_with("language", admin.get("/agents/shop/rubric")), shop.configure()
    admin.session.flush()
    lapsed = form.send(language="French")
    assert "Your login has ended" in lapsed.text
    admin.force_login(User.objects.get())
    admin.cookies["afterword_csrf"] = "n" * 32  # A login changes the token.
    expired = form_with("language", lapsed).send()
    assert shop.configure() == before
    form_with("language", expired).send()
    after = shop.configure()
    assert (after["language"], after["criteria"]) == ("French", before["criteria"])


def test_a_form_from_another_site_is_not_offered_for_saving(admin):
    admin.handler.enforce_csrf_checks = True
    response = admin.post(
        "/people", {"email": "eve@example.com"}, headers={"Origin": "https://other.example"}
    )
    assert response.status_code == 403
    assert "eve@example.com" not in response.text


@pytest.mark.parametrize(
    ("referer", "back"),
    [("http://testserver/issues/1", "http://testserver/issues/1"), ("//other.test/", "/")],
)
def test_a_refusal_leads_back_to_the_page_on_this_site(rf, referer, back):
    page = not_saved(rf.post("/issues/1", headers={"Referer": referer}), 409, "Not saved", "", button="Save")
    assert f'href="{back}">Go back without saving' in page.text
