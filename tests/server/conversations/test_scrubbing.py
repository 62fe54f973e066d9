import random
import re
import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection, transaction

from afterword.server.conversations import merging, scrubbing, search, wiping
from afterword.server.conversations.models import PARTS, Terms
from afterword.server.conversations.structure import Structure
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

    for start in wiping.steps(path):
        wiping.wipe(path, start)
    # From its cache, if that were still valid.
    db.execute("UPDATE t SET text = replace(text, char(13), ' ')")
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


def with_a_stale_gap(database, changes=()):
    """The file's bytes, after changes to them. The table's only page is the second."""
    db, path = database
    db.execute("INSERT INTO t VALUES (1, 'kept', '')")
    wiping.empty_the_log(path)
    data = bytearray(path.read_bytes())
    for offset, value in [(4096 + 100, b"<7>"), *changes]:
        data[offset : offset + len(value)] = value
    path.write_bytes(data)
    return data


@pytest.mark.parametrize(
    "change",
    [(0, b"Encrypted"), (18, b"\3"), (20, b"\10"), (55, b"\3")],
    ids=["another header", "a later version", "checksums", "auto_vacuum"],
)
def test_a_file_in_another_format_is_left_alone(database, change):
    before, path = with_a_stale_gap(database, [change]), database[1]
    with pytest.raises(wiping.UnknownFormatError):
        wiping.wipe(path, 0)
    assert path.read_bytes() == before


def test_a_damaged_page_keeps_its_cells(database):
    with_a_stale_gap(database, [(4096 + 5, (4096).to_bytes(2))])  # It claims to have no content.
    wiping.wipe(database[1], 0)
    assert b"kept" in database[1].read_bytes()[4096:8192]


def test_a_file_that_was_moved_away_is_left_alone(database, tmp_path_factory):
    db, path = database
    before = with_a_stale_gap(database)
    wiping.wipe(path, wiping.BYTES_A_STEP)  # Which opens it.
    db.close()
    moved = path.rename(tmp_path_factory.mktemp("elsewhere") / "db")
    path.write_bytes(before)
    wiping.wipe(path, 0)
    assert (moved.read_bytes(), numbers_in(path)) == (before, set())


def merge():
    more = merging.begin()
    while more:
        more = merging.step()


def index(conversation, words):
    with transaction.atomic():
        Terms.objects.bulk_create([Terms(conversation * PARTS, " ".join(words))])


def structure_record():
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO conversations_terms (conversations_terms) VALUES ('integrity-check')")
        return cursor.execute("SELECT block FROM conversations_terms_data WHERE id = 10").fetchone()[0]


def assert_merges_leave_no_word(sizes):
    for n, size in enumerate(sizes, 2):
        index(n, [f"{k}xylophone" for k in range(size)])
        search.remove([n])
        merge()
        assert b"ylophone" not in index_bytes()


@only_sqlite
def test_merges_do_not_pile_up_levels_and_leave_no_word_however_much_is_deleted():
    index(1, map(str, range(2_000)))
    assert_merges_leave_no_word([1] * 34)
    levels = Structure.decode(structure_record()).levels
    assert len(levels) <= (merging.MAX_LEVELS + 2 if merging.LEVELS_PILE_UP else 65)
    assert_merges_leave_no_word([2_000, 1, 1_000] * 2)
    assert Structure.decode(structure_record())
    assert [row.conversation_id for row in search.matching("1999")] == [1]


@only_sqlite
@pytest.mark.parametrize("segments", [2, 3, 4])
def test_a_merge_of_sqlites_own_at_the_wrong_moment_leaves_no_word(segments):
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO conversations_terms (conversations_terms, rank) VALUES ('crisismerge', %s)",
            [segments],
        )
    index(1, map(str, range(2_000)))
    assert_merges_leave_no_word([1, 1, 4_000, 1, 1, 4_000])


@only_sqlite
def test_an_index_in_another_format_is_rebuilt_and_not_edited(monkeypatch):
    monkeypatch.setattr(merging, "_KNOWN_VERSIONS", ())
    monkeypatch.delattr(merging, "_drop_empty_levels")
    index(1, ["kept"])
    assert_merges_leave_no_word([1])
    assert [row.conversation_id for row in search.matching("kept")] == [1]


def test_only_a_whole_structure_record_of_the_first_format_is_recognised():
    record = bytes([0, 0, 0, 1, 2, 1, 0x81, 0, 0, 0, 0, 1, 5, 1, 3])
    assert Structure.decode(record) == (record[:4], 128, [(0, 0, ()), (0, 1, (5, 1, 3))])
    second_format = record[:4] + b"\xff\0\0\1" + record[4:] + bytes(5)
    for other in (second_format, record + b"\0", *(record[:end] for end in range(len(record)))):
        assert Structure.decode(other) is None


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
