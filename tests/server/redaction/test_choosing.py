import pytest

from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.models import Entry
from afterword.server.setup.redaction.policies import policy_of

CARD = "4111 1111 1111 1111"
DEFAULTS = dict.fromkeys(["cards", "credentials", "ibans", "ssns", "emails", "phones"], "outbound")
DEFAULTS |= {"names": "off", "phone_region": "US"}


def test_a_change_keeps_the_other_choices_and_other_agents(api, choose, other_shop):
    choose(cards="storage")
    assert choose(phone_region="de") == DEFAULTS | {"cards": "storage", "phone_region": "DE"}
    assert api.get("/agents/other/redaction").json() == {"redaction": DEFAULTS}
    assert "card numbers “on the way out” → “before storage”" in str(list(Entry.objects.values()))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"cards": "off"}, "cards: cannot be off"),
        ({"email": "storage"}, "email: "),
        ({"emails": True}, "emails: should be 'off'"),
        ({"phones": "judge", "phone_region": "XX"}, "XX is not a country's code"),
        ({"cards": "storage", "names": "judge"}, "the model no_such_model is missing"),
    ],
)
def test_what_could_not_be_done_is_refused_whole(api, shop, configure, changes, said):
    configure(names_model="no_such_model")
    response = api.send("PATCH", "/agents/shop/redaction", changes)
    assert response.status_code == 400
    assert said in response.json()["error"]["message"]
    assert policy_of("shop").model_dump() == DEFAULTS


def test_trying_a_text_shows_what_each_place_gets(api, choose):
    choose(credentials="storage", emails="judge")
    tried = api.post("/agents/shop/redaction/try", {"text": f"pwd=abc a@b.com {CARD}"}).json()
    assert tried == {
        "storage": f"pwd=[CREDENTIAL] a@b.com {CARD}",
        "judge": f"pwd=[CREDENTIAL] [EMAIL] {CARD}",
        "outbound": "pwd=[CREDENTIAL] [EMAIL] [CARD]",
    }


def test_a_viewer_tries_choices_and_only_an_admin_saves_them(shop, logged_in, admin):
    form, viewer = DEFAULTS | {"emails": "storage", "text": "<b>a@b.com"}, logged_in(Role.VIEWER)
    assert "&lt;b&gt;[EMAIL]" in viewer.post("/agents/shop/redaction/try", form).text
    assert viewer.post("/agents/shop/redaction", form).status_code == 403
    assert policy_of("shop").emails == "outbound"
    assert "Saved." in admin.post("/agents/shop/redaction", form).text
    assert '<option value="storage" selected>' in admin.get("/agents/shop/privacy").text


def test_the_page_says_why_a_kind_is_refused(shop, admin, configure):
    configure(names_model="no_such_model")
    page = admin.post("/agents/shop/redaction", DEFAULTS | {"names": "storage"}).text
    assert "Names cannot be found" in page
    assert "Saved." not in page
