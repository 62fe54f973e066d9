"""What redaction finds, what it takes by mistake, and what it costs.

    python benchmarks/redaction.py [--show] [--names] [--labelled FOLDER] [FILE...]

Measures the default policy on each file of marked texts; by default on those in `redaction_texts/`.
`--show` lists each mistake and each find. `--names` adds names, which need their extra and its model.
`--labelled` also measures the cost on the conversations in a folder; see README.md beside this file.
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import labelled

from afterword.core.conversation import Conversation, Message
from afterword.core.redaction import Policy, RedactionKind, Redactor, Where
from afterword.settings import load_settings

HERE = Path(__file__).parent
MARKED = re.compile(r"«(\w+):(.*?)»")
BY_DEFAULT = Policy().kinds(Where.OUTBOUND)
WITH_NAMES = 4  # Conversations from each file, since the model is slow.
AWKWARD = ["4", "4111 ", "4, ", "one ", "password=", "password is ", "password=a(", "pwd='", "pin ", "eyJ"]
AWKWARD += ["://a:", "a@", "a.", "a at ", "bearer ", "cvv ", "login a/", "ssn 1 ", "DE89 ", "&amp;", "\\"]
AWKWARD += ["-----BEGIN PRIVATE" + " KEY-----", "[", "4111 1111 1111 1111, ", "cookie: ", "password: .", "…"]
SHOW, NAMES = "--show" in sys.argv, "--names" in sys.argv


def noting(kinds, found):
    def stand_in(kind, text):
        found.append((kind, text))
        return kind.placeholder

    return Redactor(frozenset(kinds), names_model=load_settings().names_model, stand_in=stand_in)


def finds_in_line(line, kinds):
    """Returns what is hidden in the line's last part. Any parts before it are the agent's and the user's."""
    *said, text = MARKED.sub(r"\2", line).split(" ‖ ")
    messages = [Message(role=("assistant", "user")[n % 2], content=each) for n, each in enumerate(said)]
    found = []
    noting(kinds, found).knowing(messages)(text)
    return [text for _, text in found]


def is_hidden(value, found):
    """A secret counts as hidden only if none of its letters and digits is left, as whichever kind."""
    left = value
    for text in sorted(found, key=len, reverse=True):
        left = "" if value in text else left.replace(text, "")
    return not any(map(str.isalnum, left))


def accuracy(path):
    kinds = BY_DEFAULT | {RedactionKind.NAMES} if NAMES else BY_DEFAULT
    counts, group = defaultdict(Counter), "All"
    for line in path.read_text(encoding="utf-8").replace("¦", "").splitlines():
        if line.startswith("## "):
            group = line[3:]
        elif line and not line.startswith("# "):
            line = line.replace("⏎", "\n")
            found = finds_in_line(line, kinds)
            marked = [v for kind, v in MARKED.findall(line.split(" ‖ ")[-1]) if NAMES or kind != "names"]
            missed = [value for value in marked if not is_hidden(value, found)]
            wrong = [text for text in found if not any(v in text or text in v for v in marked)]
            counts[group].update(texts=1, secrets=len(marked), missed=len(missed), spoilt=bool(wrong))
            if SHOW and (missed or wrong):
                print(f"  missed {missed}, wrongly hid {wrong} in {line!r}")
    print(path.name)
    for group, count in counts.items():
        hidden = f"{count['secrets'] - count['missed']} of {count['secrets']} secrets hidden"
        print(
            f"  {group}: {hidden}; something harmless hidden in {count['spoilt']} of {count['texts']} texts"
        )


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
    redact = Redactor(BY_DEFAULT)
    redact.check()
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
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--names", action="store_true")
    parser.add_argument("--labelled", type=labelled.folder(), metavar="FOLDER")
    options = parser.parse_args()
    chosen = options.files
    for path in chosen or sorted((HERE / "redaction_texts").glob("*.txt")):
        accuracy(path)
    if chosen:
        return
    growth()
    if not options.labelled:
        print("To measure the cost on whole conversations too, name their folder with --labelled.")
        return
    files = [path.read_bytes().splitlines() for path in sorted(options.labelled.glob("*.jsonl"))]
    read = [[Conversation.model_validate(json.loads(line)) for line in lines] for lines in files]
    everything = [conversation for conversations in read for conversation in conversations]
    parsing = [seconds(Conversation.model_validate_json, line) for lines in files for line in lines]
    size = statistics.median(conversation.size() for conversation in everything)
    print(f"Parsing one (median {size:,.0f} bytes): {milliseconds(parsing)}")
    finds_in(everything, BY_DEFAULT, BY_DEFAULT)
    if NAMES:
        finds_in(
            [c for conversations in read for c in conversations[:WITH_NAMES]],
            RedactionKind,
            [RedactionKind.NAMES],
        )


if __name__ == "__main__":
    main()
