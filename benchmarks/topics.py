"""How many conversations get a topic, and how well do the topics keep subjects apart?

    python benchmarks/topics.py FOLDER

FOLDER holds task_dialogues.jsonl, user_annoyance.jsonl and support_agent.jsonl, whose lines have `messages`
and `labels`. The thresholds were chosen on their even lines, so only the odd ones are held out.
Purity is the share of the covered conversations that have their topic's most common domain. A dialogue that
goes on to a second domain has both.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import labelled
import numpy as np
import yaml

from afterword.core.conversation import Message
from afterword.topics.embedder import open_embedder
from afterword.topics.grouping import NO_TOPIC, centroid_of, group
from afterword.topics.naming import NAMED_FROM
from afterword.topics.openings import openings_of

DOMAIN = re.compile("Restaurant|Hotel|Flight|Bus|Event|Car|Ride|Payment|Weather|Train")
DRAWS = 20


def read(path, domains_of):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [([Message(**m) for m in row["messages"]], set(domains_of(row["labels"]))) for row in rows]


def chinese():
    subjects = yaml.safe_load(Path(__file__).with_name("topics_chinese.yaml").read_text(encoding="utf-8"))
    return [([Message(role="user", content=t)], {name}) for name, texts in subjects.items() for t in texts]


def embedded(embedder, conversations):
    """Returns each conversation's vector, or None if it has no opening, with its domains."""
    openings = openings_of([messages for messages, _ in conversations], embedder)
    rows = zip(openings, embedder.embed_with_words(openings), conversations, strict=True)
    return [(vector if opening else None, domains) for opening, vector, (_, domains) in rows]


def one_at_a_time(vectors):
    """Groups as the server does when conversations trickle in."""
    topics, centroids, sizes = np.full(len(vectors), NO_TOPIC), {}, Counter()
    for arrived in range(1, len(vectors) + 1):
        rest = np.flatnonzero(topics[:arrived] == NO_TOPIC)
        topics[rest] = group(vectors[rest], np.array([*centroids.values()]).reshape(-1, vectors.shape[1]))
        for topic, size in sorted(Counter(topics[topics != NO_TOPIC].tolist()).items()):
            if sizes[topic] < NAMED_FROM and size.bit_length() > sizes[topic].bit_length():
                centroids[topic] = centroid_of(vectors[topics == topic][-NAMED_FROM:])
            sizes[topic] = size
    return topics


def measure(rows, grouping):
    usable = [(vector, domains) for vector, domains in rows if vector is not None]
    topics = grouping(np.array([vector for vector, _ in usable]))
    found = [[usable[n][1] for n in np.flatnonzero(topics == t)] for t in range(topics.max() + 1)]
    covered = sum(map(len, found))
    pure = sum(max(Counter(d for domains in members for d in domains).values()) for members in found)
    return len(found), covered / len(rows), pure / covered if covered else None


def report(name, samples, grouping=lambda vectors: group(vectors, vectors[:0])):
    topics, covered, purity = zip(*(measure(rows, grouping) for rows in samples), strict=True)
    purity = mean(each for each in purity if each is not None)
    print(f"| {name} | {len(samples[0])} | {mean(topics):.3g} | {mean(covered):.0%} | {purity:.2f} |")


def main(folder):
    embedder, rng = open_embedder(), random.Random(0)
    conversations = read(folder / "task_dialogues.jsonl", lambda said: DOMAIN.findall(" ".join(said["tags"])))
    started = time.process_time()
    tasks = embedded(embedder, conversations)
    print(f"{1000 * (time.process_time() - started) / len(tasks):.0f} ms of CPU a conversation\n")
    star = embedded(embedder, read(folder / "user_annoyance.jsonl", lambda said: said["domains"])[1::2])
    support = embedded(embedder, read(folder / "support_agent.jsonl", lambda said: [said["domain"]])[1::2])

    print("| Data | Conversations | Topics | Covered | Purity |\n|---|---|---|---|---|")
    report("Task dialogues, tuned on", [tasks[::2]])
    report("Task dialogues, held out", [tasks[1::2]])
    report("Task dialogues, all", [tasks])
    report("The same, one at a time", [rng.sample(tasks, len(tasks)) for _ in range(5)], one_at_a_time)
    for size in (50, 10):
        report(f"{size} of them, drawn at random", [rng.sample(tasks, size) for _ in range(DRAWS)])
    for domain in ("Hotel", "Weather"):
        report(f"Only {domain.lower()}", [[row for row in tasks if row[1] == {domain}]])
    report("STAR, held out", [star])
    report("Support agents, held out", [support])
    report("Chinese, tuned on", [embedded(embedder, chinese())])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=labelled.folder("task_dialogues", "user_annoyance", "support_agent"))
    main(parser.parse_args().folder)
