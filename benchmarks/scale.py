"""What ten times the data costs each list, the metrics and each chart.

    python -m benchmarks.scale FOLDER [--sizes 10000 100000 1000000] [--postgresql URL] [--phoenix PYTHON]

FOLDER keeps the seeded SQLite databases, about 9 GB, so that another run starts at once. Requests go through
the whole of Django in this process. The sizes take turns, and each figure is the least CPU time of several.
URL is a superuser's on a PostgreSQL of this Linux machine. The databases are then copied to it and kept, as
`afterword_scale_SIZE`, and the figures include its CPU time.
PYTHON is that of an environment with arize-phoenix, to be timed beside the smallest size.
"""

import argparse
import shutil
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode

from django.core.management import call_command
from django.db import connections
from django.test import Client

from afterword.server.bootstrap import open_installation
from afterword.settings import Settings
from benchmarks import scale_postgresql
from benchmarks.scale_workload import FIRST_ORDER, Traffic

DATABASE = "afterword.sqlite3"
ZONE = "Asia/Kolkata"  # Half an hour off UTC's hours, which is the costly case.
LIMIT = 2
API = "/api/v1/agents/support/evaluations"


def requests(traffic):
    from afterword.server.grading.evaluations.query.ordering import Position

    def ago(days):
        return (traffic.end - timedelta(days=days)).strftime("%Y-%m-%dT%H:00:00Z")

    deep = traffic.size // 10
    cursor = Position(conversation_id=deep, at=traffic.moment(deep)).cursor()
    by_value = Position(conversation_id=deep, at=traffic.moment(deep), number=20, text="").cursor()
    either = {
        "unfiltered": {},
        "deep page": {"cursor": cursor},
        "grade": {"grade": "needs_attention"},
        "common tag": {"tag": "refund"},
        "rare tag": {"tag": "legal"},
        "rare tag, deep page": {"tag": "churn", "cursor": cursor},
        "failed criterion": {"criterion": "c2"},
        "unsure": {"unsure": 1},
        "an old week": {"since": ago(60), "until": ago(53)},
        "tag and criterion": {"tag": "refund", "criterion": "c3"},
        "tag, criterion and grade": {"tag": "delivery", "criterion": "c3", "grade": "needs_review"},
        "no match: three conditions": {"tag": "churn", "criterion": "c4", "unsure": 1},
        "no match: Pass with a failure": {"criterion": "c2", "grade": "pass"},
        "common metadata": {"metadata.channel": "web"},
        "rare metadata": {"metadata.channel": "fax"},
        "metadata and a grade": {"metadata.plan": "gold", "grade": "needs_attention"},
        "user": {"user_id": "user-7"},
        "issue": {"issue": "1"},
        "common word": {"search": "parcel"},
        "rare word": {"search": "ombudsman"},
        "order number": {"search": f"ORD-{FIRST_ORDER + 1_234}"},
        "Chinese word": {"search": "退款"},
        "word and tag": {"search": "kettle", "tag": "billing"},
        "word in an old week": {"search": "parcel", "since": ago(60), "until": ago(53)},
        "data point is": {"where": "escalated:is:yes"},
        "data point, common range": {"where": "amount:min:50"},
        "data point, rare range": {"where": "amount:min:500"},
        "sorted by data point": {"sort": "-amount"},
        "sorted, deep page": {"sort": "-amount", "cursor": by_value},
        "sorted, with a tag": {"sort": "-amount", "tag": "churn"},
    }
    pages = {
        "small agent": {"agent": "pilot"},
        "small agent, common tag": {"agent": "pilot", "tag": "refund"},
        "sentiment": {"sentiment": "negative"},
        "rare state": {"state": "failed"},
        "old agent version": {"agent": "support", "version": "v1"},
        "conversation id": {"conversation": f"c-{FIRST_ORDER + 1_234}"},
    }
    api = {
        "rare status": {"status": "failed"},
        "created after": {"created_after": ago(30)},
        "created before": {"created_before": ago(60)},
        "session id": {"session_id": f"c-{FIRST_ORDER + 1_234}"},
    }
    yield from (
        (f"page: {name}", f"/evaluations?{urlencode(query)}") for name, query in (either | pages).items()
    )
    yield "page: Chats", "/chats"
    yield "page: one conversation", f"/conversations/{deep}?tag=churn"
    yield from ((f"API: {name}", f"{API}?{urlencode(query)}") for name, query in (either | api).items())
    yield "page: Home", "/"
    yield "page: an agent's health", "/agents/support/health"
    yield "page: Issues", "/issues"
    yield "page: one issue", "/issues/1"
    yield "page: Topics", "/topics?agent=support"
    for by in ("metadata.channel", "user_id"):
        yield f"page: Segments by {by}", f"/analytics/segments?agent=support&by={by}"
    yield "API: issues", "/api/v1/agents/support/issues"
    yield "metrics", f"{API}/metrics"
    yield "metrics of a segment", f"{API}/metrics?metadata.plan=gold"
    for chart in ("", "/criteria", "/tags", "/leaderboard", "/heatmap?by=time", "/heatmap?by=tag"):
        yield f"chart: /analytics{chart}", f"/analytics{chart}"
    yield "chart: /analytics/heatmap?by=agent", "/analytics/heatmap?by=agent"
    yield "chart: criteria by month", "/analytics/criteria?step=month"
    for chart in ("trends", "changes", "heatmap", "leaderboard"):
        yield f"chart API: {chart}", f"/api/v1/analytics/{chart}?time_zone={ZONE}"
    yield "data point's summary", "/data?point=amount"
    yield "data point's summary of a text", "/data?point=order&agent=support"
    yield "data point's summary, with a tag", "/data?point=amount&tag=refund"
    yield "data point's summary of all", "/data?point=amount&count=all"


def use(path):
    """Makes this file the database, and returns its connection."""
    connection = connections.create_connection("default")
    connection.settings_dict = connection.settings_dict | {"NAME": path}
    connections["default"] = connection
    return connection


def seed(folder, scratch, traffics):
    from benchmarks import scale_seed

    def stored(name, traffic, number):
        connection = use(shutil.copy(folder / "empty" / DATABASE, scratch / name))
        scale_seed.store(traffic, number)
        return connection

    small = replace(traffics[0], size=120, patterns=40)
    stored("whole", small, small.size)
    whole = list(scale_seed.contents())
    stored("copied", small, small.patterns)
    scale_seed.multiply(small)
    assert list(scale_seed.contents()) == whole, "the copies differ from what the product stores"

    stored("patterns", traffics[0], traffics[0].patterns).close()
    for traffic in traffics:
        began, home = time.process_time(), folder / str(traffic.size)
        home.mkdir(exist_ok=True)
        use(shutil.copy(scratch / "patterns", home / "unfinished"))
        scale_seed.multiply(traffic)
        (home / "unfinished").rename(home / DATABASE)
        print(f"seeded {traffic.size:,} in {time.process_time() - began:.0f} CPU seconds", flush=True)


def logged_in():
    from afterword.server.platform.accounts.keys import create_key
    from afterword.server.platform.accounts.models import Role, User

    client = Client(headers={"Authorization": f"Bearer {create_key('benchmark')}"})
    client.force_login(User.objects.get_or_create(email="editor@example.com", role=Role.EDITOR)[0])
    client.cookies["afterword_zone"] = ZONE
    return client


def measure(folder, traffics, rounds, only, postgresql):
    sides = []
    for traffic in traffics:
        connection = use(file := folder / str(traffic.size) / DATABASE)
        call_command("migrate", verbosity=0)
        if postgresql:
            connection = scale_postgresql.use(postgresql, file, traffic.size)
            call_command("migrate", verbosity=0)
        sides.append((connection, logged_in(), dict(requests(traffic))))
    print(f"{'ms of CPU':38}", *(f"{traffic.size:>9,}" for traffic in traffics), "  ratios")
    over = []
    for name in (name for name in sides[0][2] if only in name):
        least = [min(times) for times in zip(*(_round(sides, name) for _ in range(rounds)), strict=True)]
        ratios = [larger / smaller for smaller, larger in pairwise(least)]
        print(f"{name:38}", *(f"{ms:9.1f}" for ms in least), " ", *(f"{r:5.2f}" for r in ratios), flush=True)
        over += [name] * any(ratio > LIMIT for ratio in ratios)
    print(f"More than {LIMIT} times the time for ten times the data:", "; ".join(over) or "none")


def _round(sides, name):
    times = []
    for connection, client, paths in sides:
        connections["default"], began = connection, _cpu_seconds(connection)
        response = client.get(paths[name])
        times.append((_cpu_seconds(connection) - began) * 1000)
        assert response.status_code == 200, paths[name]
        assert '<p class="notice error">' not in response.text, paths[name]
    return times


def _cpu_seconds(connection):
    server = scale_postgresql.cpu_seconds(connection) if connection.vendor == "postgresql" else 0
    return time.process_time() + server


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--rounds", type=int, default=4, help="0 measures nothing but Phoenix, if asked")
    parser.add_argument("--only", default="", help="measure the requests whose name holds this")
    parser.add_argument("--postgresql", metavar="URL")
    parser.add_argument("--phoenix", metavar="PYTHON")
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(exist_ok=True)
    if not (ended := folder / "end").exists():
        ended.write_text(datetime.now(UTC).isoformat(timespec="seconds"))
    end = datetime.fromisoformat(ended.read_text())
    if datetime.now(UTC) - end > timedelta(days=2):
        parser.error(f"{folder} was seeded on {end.date()}, so its latest days are empty. Delete it.")
    traffics = [Traffic(size, end) for size in options.sizes]

    open_installation(Settings.model_validate({"home": folder / "empty", "database_url": None}))
    connections.close_all()
    if missing := [t for t in traffics if not (folder / str(t.size) / DATABASE).exists()]:
        with tempfile.TemporaryDirectory() as scratch:
            seed(folder, Path(scratch), missing)
    if options.rounds:
        measure(folder, traffics, options.rounds, options.only, options.postgresql)
    if options.phoenix:
        from benchmarks.scale_phoenix import compare

        compare(options.phoenix, folder, traffics[0])


if __name__ == "__main__":
    main()
