from afterword.core.redaction import Redactor
from tests.support.samples import chat


def test_a_large_conversation_is_searched_for_secrets_once_until_it_changes(shop, monkeypatch):
    searches, knowing = [], Redactor.knowing

    def counted(self, messages, *texts):
        searches.extend(messages[:1])
        return knowing(self, messages, *texts)

    def redacted():
        body = {"texts": [["summary", "Tangerine-Falcon, Marigold-Otter"]], "session_ids": ["c-1"]}
        with monkeypatch.context() as patch:
            patch.setattr(Redactor, "knowing", counted)
            return shop.api.post(f"{shop.path}/redaction/outbound", body).json()["texts"]

    large = chat("c-1", "Yes. " * 25_000, "My password is Tangerine-Falcon.")
    shop.send(large)
    assert (redacted(), redacted(), len(searches)) == (*[["[CREDENTIAL], Marigold-Otter"]] * 2, 1)
    large["messages"].append({"role": "user", "content": "Now my password is Marigold-Otter."})
    shop.send(large)
    assert redacted() == ["[CREDENTIAL], [CREDENTIAL]"]
