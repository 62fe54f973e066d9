import pytest

from afterword.core.conversation import Message
from afterword.core.redaction import BUILT_IN, Redactor
from afterword.topics.grouping import centroid_of
from afterword.topics.naming import name_of
from afterword.topics.openings import openings_of
from tests.support.topics import REFUNDS, embedder


def openings(*conversations):
    """Each conversation is a list of texts, in which the user and the agent take turns."""
    messages = [
        [Message(role=("user", "assistant")[n % 2], content=text) for n, text in enumerate(texts)]
        for texts in conversations
    ]
    return openings_of(messages, embedder(), Redactor(BUILT_IN))


def name(questions, **options):
    texts = openings(*([question] for question in questions))
    return name_of(texts, centroid_of(embedder().embed_with_words(texts)), embedder(), **options)


def test_a_text_is_close_to_its_translation_whatever_it_is_embedded_with():
    english, chinese, other = embedder().embed(
        ["Where is my parcel?", "我的包裹在哪里？", "I forgot my password."]
    )
    assert english @ chinese > 0.7 > 0.4 > english @ other
    assert embedder().embed(["Where is my parcel?"])[0] == pytest.approx(english, abs=1e-5)


@pytest.mark.parametrize(
    ("texts", "opening"),
    [
        (["hi", "How can I help?", "Where is my parcel?"], "Where is my parcel?"),
        (["Hey there! Where is my parcel? Can you help with that?"], "Where is my parcel?"),
        (["你好", "您好", "在吗？我的包裹在哪里？"], "我的包裹在哪里？"),
        (["Cancel ORD-5521 for omar_rossi and a@example.com now"], "Cancel for and now"),
        (["Hola", "Hello", "Thanks!"], ""),
        (["", "Hello", "12345 \x00 🙂"], ""),
        ([], ""),
    ],
)
def test_an_opening_leaves_out_small_talk_and_ids(texts, opening):
    assert openings(texts) == [opening]


def test_a_huge_message_is_read_only_at_its_start():
    (opening,) = openings(["Where is my parcel " * 50_000])
    assert opening.startswith("Where is my parcel")
    assert len(opening) <= 600


def test_a_name_is_what_the_openings_share():
    assert name(REFUNDS) == "Refund"
    assert name(["我想申请退款", "退款什么时候到账？", "为什么还没有退款", "请帮我退款"]) == "退款"
    assert name(["Where is my parcel?", "My delivery is late.", "Nothing came."]) == ""


@pytest.mark.parametrize("person", ["Mahmoud", "margaret", "Katarina Miller", "Kwame", "Olga"])
def test_a_person_whom_every_opening_names_is_not_in_the_name(person):
    found = name([f"Send money to {person}", f"Please send money to {person}", f"Pay {person} some money"])
    assert "money" in found.lower()
    assert not set(person.lower().split()) & set(found.lower().replace(",", "").split())


def test_a_chinese_name_is_not_in_the_name():
    found = name(["给王伟转账", "我要给王伟转账", "帮我给王伟转账"])
    assert "转账" in found
    assert not {"王", "伟"} & set(found)


def test_a_secret_that_every_opening_holds_is_not_in_the_name():
    found = name(
        [f"My password is swordfish!x and {rest}" for rest in ("login fails", "it fails", "no login")]
    )
    assert "password" in found.lower()
    assert "swordfish" not in found.lower()


def test_a_former_name_is_kept_while_it_is_still_said_and_a_taken_one_is_avoided():
    questions = ["Book a hotel room", "I want to book a hotel room", "Please book a hotel room for me"]
    first = name(questions)
    assert name(questions, is_former_name="Room".__eq__) == "Room" != first
    assert name(questions, is_former_name="Suite".__eq__) == first
    assert name(questions, taken=[first]) not in (first, "")
