"""Fills an SQLite database for `scale`. Django must be set up before this is imported.

The patterns are stored by the product's own code, and then copied in SQL with other ids, times and order
numbers. `scale` checks that this leaves what storing every conversation would.
"""

from collections import Counter
from contextlib import closing
from itertools import groupby
from sqlite3 import connect

from django.db import connection, transaction

from afterword.server.grading.evaluations import history
from afterword.server.grading.evaluations.models import (
    ConversationSummary,
    DataPointValue,
    Facet,
    Rollup,
    Run,
)
from afterword.server.grading.evaluations.rollups import counts, spans
from afterword.server.ingest.conversations.models import PARTS, Chunk, Conversation, Terms
from afterword.server.setup.agents.schemas import NewAgent
from afterword.server.setup.agents.services import create_agent
from afterword.server.setup.rubrics.versions import change_rubric
from benchmarks.scale_workload import AGENTS, FIRST_ORDER, RUBRIC

COPIED = {Conversation: "id", Chunk: "id", Run: "id", ConversationSummary: "conversation_id"}
COPIED |= {Facet: "conversation_id", DataPointValue: "conversation_id", Terms: f"rowid / {PARTS}"}
# What differs between a copy `n` and its pattern `p`.
CHANGES = {
    **dict.fromkeys(["id", "conversation_id", "latest_id"], "n.id"),
    **dict.fromkeys(["at", "completed_at", "created", "created_at", "finished_at"], "n.at"),
    **dict.fromkeys(["version", "agent_version"], "n.version"),
    **{
        column: f"replace(p.{column}, {FIRST_ORDER - 1} + n.pattern, {FIRST_ORDER - 1} + n.id)"
        for column in ("external_id", "messages", "details", "text", "terms")
    },
    "current_id": "n.id + 0 * p.current_id",
    "handover_run": "n.id * sign(p.handover_run)",
    "rowid": f"n.id * {PARTS}",
    "public_id": "printf('%032x', n.id)",
    "lot": "abs(random() % 2147483647)",
}
RANDOM = ("public_id", "lot")


def store(traffic, number):
    """The first conversations, by the product's own code and in their order."""
    agents = {name: create_agent(NewAgent(id=name, name=name.title())) for name in AGENTS}
    rubrics = {name: change_rubric(agent, RUBRIC, "") for name, agent in agents.items()}
    with transaction.atomic():
        for name, run in groupby(range(number), traffic.agent):
            results = ((traffic.conversation(n), traffic.result(n, rubrics[name].config)) for n in run)
            history.store(
                agents[name], [history.Evaluated(*both, "openai:gpt-5-mini", 2) for both in results]
            )


def multiply(traffic):
    """Turns a database that holds the patterns into one that holds all the traffic."""
    kept = [[key[1:-1] for key in counts.contribution(s)] for s in ConversationSummary.objects.order_by("pk")]
    connection.close()
    with closing(connect(connection.settings_dict["NAME"], isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000; BEGIN")
        db.execute("CREATE TEMP TABLE n (id INTEGER PRIMARY KEY, pattern, at, version)")
        db.executemany(
            "INSERT INTO n VALUES (?, ?, ?, ?)",
            (
                (n + 1, n % traffic.patterns + 1, str(traffic.moment(n))[:19], traffic.version(n))
                for n in range(traffic.size)
            ),
        )
        for model, key in COPIED.items():
            _copy(db, model._meta.db_table, _columns(model), key)
        db.execute(f"DELETE FROM {Rollup._meta.db_table}")
        db.executemany(f"INSERT INTO {Rollup._meta.db_table} {_COUNT}", _counts(traffic, kept))
        db.commit()
        db.execute("PRAGMA journal_mode=WAL")


def contents():
    """Everything that `multiply` writes, but for what is random."""
    with connection.cursor() as cursor:
        for model in (*COPIED, Rollup):
            columns = ", ".join(f'"{column}"' for column in _columns(model) if column not in RANDOM)
            cursor.execute(f"SELECT {columns} FROM {model._meta.db_table}")
            yield Counter(row for row in cursor.fetchall() if model is not Rollup or row[-3])


def _columns(model):
    return [field.column for field in model._meta.concrete_fields]


def _copy(db, table, columns, key):
    names = ", ".join(f'"{column}"' for column in columns)
    patterns = ", ".join(f'"{column}" AS "{column}"' for column in columns)
    db.execute(f"CREATE TEMP TABLE p AS SELECT {key} AS pattern, {patterns} FROM {table}")
    db.execute("CREATE INDEX temp.by_pattern ON p (pattern)")
    db.execute(f"DELETE FROM {table}")
    listed = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql IS NOT NULL"
    indexes = db.execute(listed, [table]).fetchall()
    for name, _ in indexes:
        db.execute(f'DROP INDEX "{name}"')
    values = ", ".join(CHANGES.get(column, f'p."{column}"') for column in columns)
    db.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM n CROSS JOIN p ON p.pattern = n.pattern")
    for _, statement in indexes:
        db.execute(statement)
    db.execute("DROP TABLE p")


_COUNT = (
    "(span, start, version, agent_id, kind, key, grade, rubric, judge, number) VALUES (?,?,?,?,?,?,?,?,?,?)"
)


def _counts(traffic, kept):
    numbered = {}
    patterns = [[numbered.setdefault((*key[:4], *key[5:]), len(numbered)) for key in keys] for keys in kept]
    keys, sums = list(numbered), {}
    places = groupby(range(traffic.size), lambda n: (spans.quarter_of(traffic.moment(n)), traffic.version(n)))
    for (quarter, version), run in places:
        found = Counter(key for n in run for key in patterns[n % traffic.patterns])
        for span in spans.around(quarter):
            sums.setdefault((*span, version), Counter()).update(found)
    return ((*place, *keys[key], number) for place in sorted(sums) for key, number in sums[place].items())
