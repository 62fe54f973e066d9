"""Each release has left a filled database, made by make_release.py, that this one must open whole."""

import json
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import DatabaseError, OperationalError, connection
from django.db.models import Sum

from afterword.server import bootstrap
from afterword.server.admin.operations import archive, databases, schema
from afterword.server.config import postgresql_database
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.grading.evaluations.models import Run
from afterword.server.improvement.reflections.models import Reflection
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.models import Entry
from afterword.server.platform.tasks import background
from afterword.server.platform.web.environment import environment
from afterword.server.setup.judges import catalogue
from afterword.server.setup.judges.models import JudgeConfig
from afterword.server.setup.usage.models import Spending
from tests.server.conftest import Api
from tests.server.operations import rows
from tests.support.judge import follow_directions
from tests.support.reflections import kind_of, play_the_judge
from tests.support.samples import chat

RELEASES = sorted((Path(__file__).parent / "releases").glob("*.zip"))
DROPPED = ["worker_job", "usage_reservation"]  # An upgrade from 0.1.0 does not keep their rows.
DERIVED = ["evaluations_facet", "evaluations_count"]  # It adds rows to these, for issues and segments.
only_the_first = pytest.mark.parametrize("release", [path for path in RELEASES if path.stem == "0.1.0"])


@pytest.fixture
def home():
    """These tests bring their own."""


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request):
    return request.param


@pytest.fixture
def data_folder(release, machine, settings):
    """As that release left it."""
    with ZipFile(release) as files:
        files.extractall(home := machine("old", on_sqlite=True))
        settings.SECRET_KEY = files.read(archive.SECRET).decode()
    return home


def within(now, then):
    """`now`, without the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


@pytest.fixture
def assert_whole(release, logged_in):
    then = json.loads(release.with_suffix(".json").read_text("utf-8"))

    def check(renewed=()):
        counts, api = rows.counts(), Api(then["key"])
        kept = {table: n for table, n in then["rows"].items() if n and table not in {*renewed, *DROPPED}}
        assert all(counts[table] >= kept.pop(table) for table in DERIVED)
        assert {table: counts[table] for table in kept} == kept
        rows.contents(without=())  # Every value can be read.
        for route, reply in then["replies"].items():
            assert within(api.client.get(f"/api/v1{route}").json(), reply) == reply, route
        assert api.get("/agents/shop/issues").json()["issues"]
        assert catalogue.resolve("openai:stored").key == "sk-stored"
        admin = logged_in(Role.ADMIN)
        assert [page for page in then["pages"] if admin.get(page, follow=True).status_code != 200] == []
        assert api.post("/agents/shop/conversations", chat("new")).status_code == 202
        with pytest.raises(DatabaseError, match="append-only"):
            Entry.objects.update(action="Nothing")

    return check


def test_there_is_one_of_this_release():
    assert schema.RELEASE in [path.stem for path in RELEASES], "Run `make release-fixture`."


def test_its_data_folder_opens(data_folder, assert_whole):
    bootstrap.open_installation(environment())
    assert_whole()


def test_its_backup_restores(release, machine, afterword, assert_whole):
    machine("new")
    assert afterword("restore", release).exit_code == 0
    assert_whole(rows.RENEWED)


@only_the_first
@pytest.mark.parametrize("way", ["upgrade", "restore"])
def test_the_work_that_was_pending_finishes_exactly_once(
    way, release, request, machine, afterword, judge, slack, work
):
    """Release 0.1.0 was stopped with a run in flight, an alert unsent and a reflection about to start."""
    if way == "upgrade":
        request.getfixturevalue("data_folder")
        bootstrap.open_installation(environment())
    else:
        machine("new", with_tables=True)
        assert afterword("restore", release, "--yes").exit_code == 0
    judge.script = lambda call: (
        play_the_judge(call) if kind_of(call) != "evaluation" else follow_directions(call)
    )
    JudgeConfig.objects.update(url=f"{judge.url}/v1")  # The stored judge, which rechecks, is the mock too.
    run = Run.objects.get(conversation__external_id="in-flight")
    alert = Delivery.objects.get(state=Delivery.State.SENDING)
    reflection = Reflection.objects.get(finished_at=None)

    def charged():
        return Counter(dict(Spending.objects.values_list("agent_id").annotate(Sum("calls"))))

    before = charged()
    background.refill_queues()  # As a worker does when it first starts.
    work(waiting=3)

    for row in (run, alert, reflection):
        row.refresh_from_db()
    assert (run.status, alert.state, bool(reflection.finished_at)) == ("completed", "sent", True)
    assert (reflection.problem, len(slack.messages)) == ("", 1)
    assert charged() - before == Counter(shop=1, drifting=reflection.questions)
    assert len(judge.requests) == 1 + reflection.questions > 1

    finished = rows.contents(), len(judge.requests), len(slack.messages)
    background.refill_queues()
    work(waiting=1)
    assert (rows.contents(), len(judge.requests), len(slack.messages)) == finished


def test_it_moves_to_postgresql(data_folder, postgresql, afterword, assert_whole, configure, monkeypatch):
    def move():
        return afterword("move", postgresql)

    def lose_the_connection(*_, **__):
        raise OperationalError("the connection is lost")

    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    bootstrap.open_installation(environment())
    before = rows.contents()
    connection.close()
    source = (data_folder / archive.DATABASE).read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("afterword.server.admin.operations.restores.record", lose_the_connection)
        assert move().exit_code == 3
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", fill_the_disk)
        assert "Nothing was moved" in move().stderr
    assert (data_folder / archive.DATABASE).read_bytes() == source

    assert (moved := move()).exit_code == 0, moved.stderr
    assert "has moved" in afterword("key", "create", "a").stderr
    (data_folder / "moved-to-postgresql").unlink()
    (data_folder / archive.DATABASE).write_bytes(source)
    assert "already has tables" in move().stderr

    configure(database_url=postgresql)
    with databases.as_default(postgresql_database(postgresql)):
        assert rows.contents() == before
        assert_whole(rows.RENEWED)


@only_the_first
def test_an_upgrade_deletes_no_record_however_late_it_comes(data_folder, time_machine):
    time_machine.move_to("2050-01-01")
    bootstrap.open_installation(environment())
    before = rows.counts()
    delete_what_is_due()
    changed = {table for table, number in rows.counts().items() if number != before[table]}
    # Release 0.1.0 deleted these within a month too. The batches are drafts.
    assert changed <= {
        *["trials_trial", "trials_step", "scorers_scorerequest", "goldens_upload", "traces_tombstone"],
        *["evaluations_batch", "exports_trainingcount"],
    }
