"""What redaction finds, what it takes by mistake, and what it costs.

    python benchmarks/redaction.py [--show]

Needs the extras `contacts` and `names`, and the name model. `--show` lists each mistake and each find.
"""

import json
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from afterword.core.conversation import Conversation
from afterword.core.redaction import BUILT_IN, Kind, Redactor
from afterword.settings import load_settings

HERE = Path(__file__).parent
PUBLIC = HERE.parents[1] / "shared/data/conversations/labelled"
MARKED = re.compile(r"«(\w+):(.*?)»")
PATTERNS = frozenset(Kind) - {Kind.NAMES}
WITH_NAMES = 4  # Conversations from each file, since the model is slow.
AWKWARD = [
    "4",
    "4111 ",
    "password=",
    "password is ",
    "pwd='",
    "eyJ",
    "sk-",
    "://a:",
    "a@",
    "a.",
    "bearer ",
    "cvv ",
]
AWKWARD += ["-----BEGIN PRIVATE" + " KEY-----", "[", "4111 1111 1111 1111, ", "cookie: ", "password: .", "…"]
SHOW = "--show" in sys.argv


def noting(kinds, found):
    def stand_in(kind, text):
        found.append((kind, text))
        return kind.placeholder

    return Redactor(frozenset(kinds), names_model=load_settings().names_model, stand_in=stand_in)


def accuracy():
    """A value is found only if all of it went. A find is right if it overlaps a value of its kind."""
    values, gone, finds, right = Counter(), Counter(), Counter(), Counter()
    for line in (HERE / "redaction.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        line, found = line.replace("¦", "").replace("⏎", "\n"), []
        noting(Kind, found)(MARKED.sub(r"\2", line))
        marked = MARKED.findall(line)
        for kind, value in marked:
            values[kind] += 1
            gone[kind] += (hit := any(value in text for _, text in found))
            if SHOW and not hit:
                print(f"  missed {kind}: {value!r}")
        for kind, text in found:
            finds[kind] += 1
            right[kind] += (hit := any(k == kind and (v in text or text in v) for k, v in marked))
            if SHOW and not hit:
                print(f"  wrong {kind}: {text!r}")
    for kind in Kind:
        print(f"{kind:12} recall {gone[kind]}/{values[kind]}, precision {right[kind]}/{finds[kind]}")


def finds_in(conversations, kinds, counted):
    found = []
    redact = noting(kinds, found)
    times = [seconds(redact.conversation, conversation) for conversation in conversations]
    print(f"{len(conversations):,} conversations, {', '.join(sorted(kinds))}: {milliseconds(times)}")
    for kind in sorted(counted):
        texts = Counter(text for its_kind, text in found if its_kind is kind)
        print(f"  {kind}: {texts.total():,} finds, {len(texts):,} different", list(texts) if SHOW else "")


def growth():
    """Four times the text should take about four times as long."""
    redact = Redactor(PATTERNS)
    ratios = {
        piece: seconds(redact, piece * (80_000 // len(piece)))
        / seconds(redact, piece * (20_000 // len(piece)))
        for piece in AWKWARD
    }
    worst = max(ratios, key=ratios.get)
    print(f"Four times the text takes at most {ratios[worst]:.1f} times as long ({worst!r}, repeated)")


def seconds(function, argument):
    start = time.process_time()
    function(argument)
    return time.process_time() - start


def milliseconds(times):
    return f"median {statistics.median(times) * 1000:.2f} ms, mean {statistics.mean(times) * 1000:.2f} ms"


def main():
    accuracy()
    growth()
    if not (files := [path.read_bytes().splitlines() for path in sorted(PUBLIC.glob("*.jsonl"))]):
        return
    read = [[Conversation.model_validate(json.loads(line)) for line in lines] for lines in files]
    everything = [conversation for conversations in read for conversation in conversations]
    parsing = [seconds(Conversation.model_validate_json, line) for lines in files for line in lines]
    size = statistics.median(conversation.size() for conversation in everything)
    print(f"Parsing one (median {size:,.0f} bytes): {milliseconds(parsing)}")
    finds_in(everything, BUILT_IN, BUILT_IN)
    finds_in(everything, PATTERNS, PATTERNS - BUILT_IN)
    finds_in([c for conversations in read for c in conversations[:WITH_NAMES]], Kind, [Kind.NAMES])


if __name__ == "__main__":
    main()
