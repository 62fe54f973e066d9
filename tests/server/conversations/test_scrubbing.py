import random
import re
import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection, transaction

from afterword.server.conversations import merging, scrubbing, search, wiping
from afterword.server.conversations.models import PARTS, Terms
from afterword.server.worker import jobs
from tests.server.conversations.test_search import index_bytes

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own")


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(wiping, "writing", threading.Lock())  # The test's own transaction holds the real one.
    monkeypatch.setattr(wiping, "BYTES_A_STEP", 2**19)
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as opened:
        opened.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; PRAGMA secure_delete=ON;"
            "CREATE TABLE t (id INTEGER PRIMARY KEY, name, text); CREATE INDEX by_name ON t (name)"
        )
        yield opened, tmp_path / "db"


def numbers_in(path):
    data = b"".join(file.read_bytes() for file in path.parent.iterdir())
    return {int(number) for number in re.findall(rb"<(\d+)>", data)}


def test_copies_that_secure_delete_leaves_are_wiped_and_nothing_else_changes(database):
    (db, path), chance = database, random.Random(1)
    lengths = [chance.choice([chance.randint(50, 900)] * 99 + [9_000]) for _ in range(5_000)]
    gone = chance.sample(range(5_000), 2_500)
    db.execute("BEGIN")
    rows = [(n, f"{chance.random()}<{n}>", f"<{n}>" + "\r" * length) for n, length in enumerate(lengths)]
    db.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
    db.executemany("DELETE FROM t WHERE id = ?", [(n,) for n in gone])
    db.execute("COMMIT")
    kept = db.execute("SELECT * FROM t").fetchall()
    wiping.empty_the_log(path)
    assert numbers_in(path) & set(gone)

    start = 0
    while start is not None:
        start = wiping.wipe(path, start)
    db.execute(
        "UPDATE t SET text = replace(text, char(13), ' ')"
    )  # From its cache, if that were still valid.
    db.execute("UPDATE t SET text = replace(text, ' ', char(13))")
    wiping.empty_the_log(path)
    assert not numbers_in(path) & set(gone)
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert db.execute("SELECT * FROM t").fetchall() == kept


@pytest.mark.parametrize("statement", ["SELECT * FROM t", "DELETE FROM t"])
def test_a_reader_or_a_writer_holds_the_log_up(database, monkeypatch, statement):
    monkeypatch.setattr(wiping, "PATIENCE_SECONDS", 0)
    db, path = database
    db.execute("BEGIN").execute(statement).fetchall()
    with pytest.raises(wiping.InUseError):
        wiping.empty_the_log(path)


def test_a_file_whose_pages_cannot_be_told_apart_is_left_alone(database):
    db, path = database
    db.executescript("PRAGMA auto_vacuum=FULL; VACUUM")
    wiping.empty_the_log(path)
    with pytest.raises(NotImplementedError):
        wiping.wipe(path, 0)


def merge():
    more = merging.begin()
    while more:
        more = merging.step()


def index(conversation, words):
    with transaction.atomic():
        Terms.objects.bulk_create([Terms(conversation * PARTS, " ".join(words))])


@only_sqlite
def test_merges_do_not_pile_up_levels_and_leave_no_word_however_much_is_deleted():
    index(1, map(str, range(2_000)))
    for n in range(2, 30):
        index(n, [f"{k}xylophone" for k in range(n % 3 * 1_000 + 1)] if n > 22 else ["xylophone"])
        search.remove([n])
        merge()
        assert b"ylophone" not in index_bytes()
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO conversations_terms (conversations_terms) VALUES ('integrity-check')")
        cursor.execute("SELECT block FROM conversations_terms_data WHERE id = 10")
        assert cursor.fetchone()[0][4] <= merging.MAX_LEVELS + 2
    assert [row.conversation_id for row in search.matching("1999")] == [1]


@only_sqlite
def test_an_erasure_during_a_scrub_gets_another():
    scrubbing.soon()
    (ticket,) = jobs.claim(jobs.Queue.GENERAL, 8)
    begun = scrubbing.begin(ticket)
    scrubbing.soon()
    scrubbing.finish(ticket, *begun)
    (ticket,) = jobs.claim(jobs.Queue.GENERAL, 8)
    scrubbing.finish(ticket, *scrubbing.begin(ticket))
    assert not scrubbing.is_pending()
