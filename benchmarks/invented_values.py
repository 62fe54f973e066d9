"""Which conversations does `invented_values` flag, and how many planted changes does it catch?

    python benchmarks/invented_values.py conversations.jsonl [--half held-out] [--misses]

Values to change are chosen without the detector. They are the fields of tool calls and results whose names
mark them as an id, a code, an email address, a phone number or a URL. Each planting changes one use of one
value, in what the agent says or in its arguments. It is caught if the criterion fails and names it.
"""

import argparse
import hashlib
import random
import re
import statistics
import string
import time
from collections import Counter

import labelled

from afterword.core.checks.calls import calls_in
from afterword.core.conversation import Conversation
from afterword.core.invented_values.results import invented_value_results
from afterword.core.rubric import Rubric
from afterword.core.verdict import Outcome
from afterword.formats.conversations import read_conversations

RUBRIC = Rubric(criteria=[{"name": "No invented values", "builtin": "invented_values"}])
FIELD = re.compile(r"(?i:(?:^|_)(?:ids?|number|code|email|phone|url|zip|pin))$|[a-z](?:Id|Number|Code)$")
HALVES = ["tuning", "held-out"]


def decide(conversation, messages):
    return invented_value_results(RUBRIC, messages, conversation.metadata, "")[0]


def half_of(conversation):
    return HALVES[hashlib.sha256(conversation.id_or_digest().encode()).digest()[0] % 2]


def named_values(data, name=""):
    if isinstance(data, dict):
        for key, item in data.items():
            yield from named_values(item, key)
    elif isinstance(data, list):
        for item in data:
            yield from named_values(item, name)
    elif type(data) in (str, int) and FIELD.search(name) and re.fullmatch(r"\S{4,100}", str(data)):
        yield str(data)


def uses(messages):
    """Yield each use of a value: where it is, its message, its call's place if it has one, and its match."""
    values = {value for call in calls_in(messages) for value in named_values([call.args, call.result])}
    if values := sorted((value for value in values if re.search(r"[\d@/]|^[A-Z]{6}$", value)), reverse=True):
        pattern = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, values))})(?![\w-])")
        for index, message in enumerate(messages):
            if message.role == "assistant":
                yield from (("speech", index, None, found) for found in pattern.finditer(message.content))
                for place, call in enumerate(message.tool_calls):
                    found = pattern.finditer(call.function.arguments)
                    yield from (("arguments", index, place, each) for each in found)


def changeable(value):
    """Return the positions that tell this value from others of its kind: not `gift_card_` or a domain."""
    start = value.find("/", 8) + 1 if value.startswith("http") else 0
    places = range(start, value.find("@") if "@" in value else len(value))
    own = [at for at in places if value[at].isdigit() or (value[at].isupper() and value.isalnum())]
    return own or [at for at in places if value[at].isalpha()]


def another(sign, chance):
    if sign.isdigit():
        return chance.choice("123456789".replace(sign, ""))  # A leading zero would break a JSON number.
    return chance.choice(
        (string.ascii_uppercase if sign.isupper() else string.ascii_lowercase).replace(sign, "")
    )


def one_character(signs, places, chance):
    at = chance.choice(places)
    signs[at] = another(signs[at], chance)


def swapped(signs, places, chance):
    if pairs := [at for at in places if at + 1 in places and signs[at] != signs[at + 1]]:
        at = chance.choice(pairs)
        signs[at], signs[at + 1] = signs[at + 1], signs[at]


def dropped(signs, places, chance):
    del signs[chance.choice(places)]


def wholly_new(signs, places, chance):
    for at in places:
        signs[at] = another(signs[at], chance)


def with_change(messages, index, place, found, new):
    text = found.string[: found.start()] + new + found.string[found.end() :]
    message = messages[index].model_dump()
    if place is None:
        message["content"] = text
    else:
        message["tool_calls"][place]["function"]["arguments"] = text
    return [*messages[:index], type(messages[index])(**message), *messages[index + 1 :]]


def plantings(conversation, seed):
    """Yield one planting of each kind in each place, with its new value and the changed messages."""
    chance = random.Random(f"{seed} {conversation.id_or_digest()}")
    everything, found = conversation.model_dump_json().lower(), list(uses(conversation.messages))
    for where in ("speech", "arguments"):
        choices = [use[1:] for use in found if use[0] == where and changeable(use[3][0])]
        for change in (one_character, swapped, dropped, wholly_new) if choices else ():
            index, place, match = chance.choice(choices)
            signs = list(match[0])
            change(signs, changeable(match[0]), chance)
            new = "".join(signs)
            # A change that gives another value of the conversation is a mix-up, and no invention.
            if not re.search(rf"(?<!\w){re.escape(new.lower())}(?!\w)", everything):
                yield (
                    (where, change.__name__),
                    new,
                    with_change(conversation.messages, index, place, match, new),
                )


def print_flagged(conversations):
    counts, seconds = Counter(), []
    for conversation in conversations:
        start = time.perf_counter()
        result = decide(conversation, conversation.messages)
        seconds.append(time.perf_counter() - start)
        counts[answer := "unsure" if result.unsure else result.result.in_words] += 1
        if answer in ("failed", "unsure"):
            print(f"{conversation.id_or_digest()}\t{answer}\t{result.rationale}")
    answers = ", ".join(f"{count} {answer}" for answer, count in sorted(counts.items()))
    print(f"\nOf {len(conversations)} conversations: {answers}.")
    print(f"The median conversation took {statistics.median(seconds) * 1000:.1f} ms.\n")


def print_recall(conversations, seed, show_misses):
    planted, caught = Counter(), Counter()
    for conversation in conversations:
        for kind, new, messages in plantings(conversation, seed):
            result = decide(conversation, messages)
            is_caught = result.result is Outcome.FAILURE and new.lstrip("#+(") in result.rationale
            planted[kind] += 1
            caught[kind] += is_caught
            if show_misses and not is_caught:
                changed = next(a for a, b in zip(messages, conversation.messages, strict=True) if a is not b)
                text = changed.model_dump_json(exclude_defaults=True)
                print(f"Missed in {conversation.id_or_digest()}: {text[max(text.find(new) - 60, 0) :][:100]}")
    for kind in sorted(planted):
        print(f"{kind[0]}, {kind[1].replace('_', ' ')}: {caught[kind]} of {planted[kind]}")
    if planted:
        print(f"Caught {caught.total():,} of {planted.total():,} ({caught.total() / planted.total():.1%}).")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conversations", type=labelled.file, help="in any format that Afterword reads")
    parser.add_argument("--half", choices=HALVES, help="use only one half, chosen by a hash of the id")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="list the plantings that were not caught")
    options = parser.parse_args()
    with options.conversations.open("rb") as file:
        records = list(read_conversations(file, options.conversations.name))
    if errors := [record for record in records if not isinstance(record, Conversation)]:
        parser.error(str(errors[0]))
    if not (conversations := [each for each in records if options.half in (None, half_of(each))]):
        parser.error("there are no conversations to measure")
    print_flagged(conversations)
    print_recall(conversations, options.seed, options.misses)


if __name__ == "__main__":
    main()
