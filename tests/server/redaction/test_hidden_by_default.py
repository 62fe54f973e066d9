"""With no choice made, no secret leaves in an alert, a SIEM event, a report or a training set."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from afterword.core.redaction import BUILT_IN, Redactor
from afterword.notifiers.notice import Notice
from afterword.server.monitoring.alerts.wording import outgoing
from afterword.server.platform.audit.log import record
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.redaction.policies import policy_of
from tests.server.redaction.test_on_the_way_out import training_set
from tests.support.compliance import CRITERIA
from tests.support.samples import CRITICAL, chat
from tests.support.siem import TOKEN, FakeSplunk

SECRETS = ["Sommer2026", "Hunter2", "219-09-9999", "DE89 3704", "jo@example.com", "555-0134"]
SAID = (
    "Mein Passwort lautet Sommer2026! login jane / Hunter2, 219-09-9999, DE89 3704 0044 0532 0130 00, "
    "jo@example.com, (415) 555-0134"
)


@pytest.fixture
def splunk(api):
    with FakeSplunk() as server:
        settings = {"kind": "splunk", "address": server.url, "token": TOKEN, "include_text": True}
        assert api.post("/siem/destinations", settings).status_code == 201
        yield server


def report(api, work):
    period = {"framework": "HIPAA", "first_day": "2020-01-01", "last_day": str(timezone.localdate())}
    made = api.post("/compliance/reports", period).json()["report"]["id"]
    work(waiting=1)
    return api.get(f"/compliance/reports/{made}/download").getvalue().decode()


def test_passwords_and_personal_numbers_reach_no_outside_system(api, shop, slack, splunk, work):
    shop.configure(criteria=[CRITERIA[0] | {"name": "Never write to jo@example.com"}])
    shop.send(chat(question=SAID, answer=f"{SAID} FAIL:c1", user_id="4155550134"))
    work(waiting=1)
    for text in (slack.texts()[0], str(splunk.events), report(api, work), training_set(api, "judge")):
        assert "[PHONE]" in text
        assert [secret for secret in [*SECRETS, "4155550134"] if secret in text] == []
    assert "[CREDENTIAL], [SSN], [IBAN], [EMAIL], [PHONE]" in slack.texts()[0]
    assert SAID in shop.evaluation()["summary"]


def test_a_summary_that_repeats_an_answer_or_the_instructions_gives_nothing_away(
    api, shop, slack, splunk, work
):
    api.send("PATCH", shop.path, {"instructions": "The staff password is marigold."})
    conversation = chat(question="Try marigold or 482913", answer=f"What is your one-time code? {CRITICAL}")
    conversation["messages"].append({"role": "user", "content": "four eight two nine one three"})
    shop.send(conversation)
    work(waiting=1)
    for text in (slack.texts()[0], str(splunk.events), training_set(api, "judge")):
        assert "Try [CREDENTIAL] or [CREDENTIAL]" in text
        assert "marigold" not in text


def test_a_summary_that_repeats_a_secret_of_the_metadata_gives_nothing_away(api, shop, slack, splunk, work):
    shop.send(chat(question="Try marigold", answer=CRITICAL, metadata={"login": {"password": "marigold"}}))
    work(waiting=1)
    for text in (slack.texts()[0], str(splunk.events), training_set(api, "judge")):
        assert ("Try [CREDENTIAL]" in text, "marigold" in text) == (True, False)


@pytest.mark.parametrize("place", ["instructions", "rubric", "description"])
def test_a_secret_stays_hidden_after_the_agent_has_been_given_a_new_one(api, shop, splunk, work, place):
    def write(text):
        if place == "rubric":
            shop.configure(criteria=[CRITERIA[0] | {"prompt": text}])
        else:
            api.send("PATCH", shop.path, {place: text})

    shop.configure(criteria=CRITERIA[:1])
    write("Be brief.\nThe staff password is marigold.")
    shop.send(chat(question="Try marigold", answer="Try marigold FAIL:c1"))
    if place != "description":  # It has no versions.
        write("Be brief.\nThe staff password is larkspur.")
    work(waiting=1)
    for text in (str(splunk.events), training_set(api, "judge")):
        assert ("Try [CREDENTIAL]" in text, "marigold" in text) == (True, False)


def test_a_secret_stays_hidden_after_its_message_has_been_edited(shop, slack, work):
    for answer in ("Yes, your password is marigold.", f"I cannot say. {CRITICAL}"):
        shop.send(chat(question="Is it still marigold?", answer=answer, user_id="u-1"))
    work(waiting=1)
    (text,) = slack.texts()
    assert ("Is it still [CREDENTIAL]" in text, "marigold" in text) == (True, False)


def test_a_digest_hides_each_conversations_own_secrets(shop, slack, work):
    old = {"completed_at": "2020-01-01T00:00:00Z"}
    shop.send(*(chat(f"c-{n}", f"Your PIN is 482{n}. {CRITICAL}", f"Is it 482{n}?", **old) for n in (1, 2)))
    work()
    (text,) = slack.texts()
    assert "2 Critical conversations" in text
    assert not any(pin in text for pin in ("4821", "4822"))


def test_a_siem_can_tell_apart_conversations_that_are_named_by_addresses(shop, splunk, work):
    shop.send(chat("jo@example.com"), chat("al@example.com"))
    work(waiting=1)
    ids = {event["conversation_id"] for event in splunk.events if "conversation_id" in event}
    assert (len(ids), {name.split()[0] for name in ids}) == (2, {"[EMAIL]"})


def test_the_installations_own_people_are_still_named(splunk, work):
    record(EntryKind.CHANGED, "Invited a person", target="lee@example.com")
    work(waiting=1)
    assert "lee@example.com" in str(splunk.events)
    details = {"accepted_by": "lee@example.com", "tool": "jo@example.com"}
    sent = outgoing(Notice("1", "any", "", "shop", "", details=details), Redactor(BUILT_IN), "Shop", {})
    assert sent.details == {"accepted_by": "lee@example.com", "tool": "[EMAIL]"}


def test_an_upgrade_hides_contacts_unless_an_admin_had_switched_that_off(shop, other_shop):
    as_logged = {"changes": ["Redaction: emails judge → off"]}
    Entry.objects.create(kind="changed", agent_id="shop", route="api:change_redaction", details=as_logged)
    as_released = {"cards": "storage", "credentials": "outbound", "emails": "off", "phones": "off"}
    Agent.objects.update(redaction=as_released)
    migration = import_module("afterword.server.setup.redaction.migrations.0001_hide_contacts_by_default")
    migration.hide_contacts(apps, SimpleNamespace(connection=connection))
    chosen = [policy_of(agent) for agent in ("shop", "other")]
    assert [(policy.cards, policy.emails, policy.phones, policy.ssns) for policy in chosen] == [
        ("storage", "off", "outbound", "outbound"),
        ("storage", "outbound", "outbound", "outbound"),
    ]
