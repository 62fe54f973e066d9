"""What each row measures, at what size, and against which target."""

from benchmarks.peers import isolation, ours, postgresql, pressure, theirs
from benchmarks.peers.serving import BATCH, SLOTS
from benchmarks.peers.table import PEERS, Line, best

FAIL_RATE = 0.2
# Each is about twenty seconds of work, so that the last calls weigh alike on all.
SUSTAINED = {"afterword": 20 * SLOTS, "phoenix": 120, "deepeval": 200, "mlflow": 100}
BURST = 200


def _sustained(bench, fail_rate=0):
    return bench.take(ours.grading, bench.size(SUSTAINED["afterword"], 2 * SLOTS), 1, fail_rate)


def _burst(bench):
    """The same conversations for Afterword, and for Phoenix with one custom call."""
    job = bench.size(BURST, 10), 1, 0
    return bench.take(ours.grading, *job), bench.take_of_peer(theirs.peer, "phoenix", "single", *job)


def _tuned_size(bench, name):
    return bench.size(SUSTAINED[name], 3)


def _tuned(bench, name, fail_rate=0):
    return bench.take_of_peer(theirs.peer, name, "tuned", _tuned_size(bench, name), 1, fail_rate)


def _all(bench, key):
    return _sustained(bench)[key], {name: _tuned(bench, name)[key] for name in PEERS}


def throughput(bench):
    we, they = _all(bench, "a_second")
    targets = ("at least", 0.75 * SLOTS), ("at least", 5)
    yield Line("Conversations graded a second, with a 1 s judge", we, they, we / best(max, they), *targets)
    we, they = (figures["a_second"] for figures in _burst(bench))
    what = f"The same for a burst of {BURST}, beside Phoenix with one custom call"
    yield Line(what, we, {"phoenix": they}, we / they)
    we = bench.take(ours.burst, bench.size(BURST, 10))["a_second"]
    yield Line(f"That burst with {BURST} calls in flight, as Phoenix has", we, {"phoenix": they}, we / they)


def _warm_cpu(bench, name):
    """A peer's first call imports more, so a run of one is taken off, as Afterword's warm-up is."""
    first = bench.take_of_peer(theirs.peer, name, "tuned", 1, 1, 0)["total_cpu_ms"]
    return (_tuned(bench, name)["total_cpu_ms"] - first) / (_tuned_size(bench, name) - 1)


def cpu(bench):
    we, they = _sustained(bench)["cpu_ms"], {name: _warm_cpu(bench, name) for name in PEERS}
    what = "CPU ms to store and grade a conversation (ratio to MLflow)"
    yield Line(what, we, they, we / they["mlflow"], ratio_target=("at most", 0.1))
    singly = bench.take(ours.one_at_a_time, bench.size(200, 5))["cpu_ms"]
    yield Line("CPU ms to store and grade a conversation that arrives alone", singly, target=("at most", 30))
    yield Line("Memory after grading, MB", _sustained(bench)["memory_mb"])


def calls(bench):
    we, they = _all(bench, "calls")
    yield Line("Judge calls a conversation", we, they, we / best(min, they), ("at most", 1))
    we, they = _all(bench, "characters")
    yield Line(
        "Characters sent to the judge for a conversation", we, they, we / best(min, they), ("under", 7_000)
    )


def _phoenix_server(bench):
    return bench.take_of_peer(theirs.phoenix_server, _ingested(bench))


def _ingested(bench):
    return bench.size(4_000, 100)


def ingest(bench):
    """Phoenix only stores, so the target is for storing."""
    they = _phoenix_server(bench)["a_second"]
    for what, grading, target in [
        ("Conversations stored a second, in batches of 50", False, ("at least", 10)),
        ("The same while it also grades them", True, None),
    ]:
        we = bench.take(ours.ingest, _ingested(bench), BATCH, grading)["a_second"]
        yield Line(what, we, {"phoenix": they}, we / they, ratio_target=target)
    we = bench.take(ours.ingest, bench.size(500, 10), 1, False)["cpu_ms"]
    yield Line("CPU ms to store a conversation in a request of its own", we, target=("at most", 6))


def faults(bench):
    clean, faulty = _sustained(bench), _sustained(bench, fail_rate=FAIL_RATE)
    peer_clean, peer_faulty = _tuned(bench, "deepeval"), _tuned(bench, "deepeval", FAIL_RATE)
    what = "20% of calls fail: "
    yield Line(
        what + "results missing",
        faulty["missing"],
        {"deepeval": peer_faulty["missing"]},
        target=("at most", 0),
    )
    they = {"deepeval": _slower(peer_clean, peer_faulty)}
    yield Line(what + "times slower", _slower(clean, faulty), they, target=("at most", 2))


def _slower(clean, faulty):
    return clean["a_second"] / faulty["a_second"]


def grade(bench):
    """What a run of one conversation costs is taken off, on both sides."""

    def each(take):
        count = bench.size(1_000, 200)
        return (take(count)["total_cpu_ms"] - take(1)["total_cpu_ms"]) / (count - 1)

    we = each(lambda count: bench.take(ours.command_line, count))
    they = each(lambda count: bench.take_of_peer(theirs.peer, "phoenix", "single", count, 0, 0))
    what = "`afterword grade`: CPU ms a conversation, beside Phoenix with one custom call"
    yield Line(what, we, {"phoenix": they}, we / they, ratio_target=("at most", 1))


def footprint(bench):
    figures, phoenix = bench.take(ours.footprint), _phoenix_server(bench)
    we, they = figures["first_start_s"], phoenix["first_start_s"]
    yield Line("First start to ready, s", we, {"phoenix": they}, we / they, ratio_target=("at most", 1 / 3))
    we, they = figures["first_start_idle_mb"], phoenix["idle_mb"]
    yield Line("Idle memory, MB", we, {"phoenix": they}, we / they, ("at most", 200))
    we, they = figures["mb"], {name: bench.take_of_peer(theirs.install, name)["mb"] for name in PEERS}
    yield Line("Install, MB (ratio to Phoenix)", we, they, we / they["phoenix"], ("at most", 400))


def alerts(bench):
    backfill = bench.size(10_000, 1_000)
    figures = bench.take(pressure.alert_delay, backfill, bench.size(40, 4))
    what = f"Seconds to a Slack alert, less the judge's, during a backfill of {backfill:,} (95th percentile)"
    yield Line(what, figures["p95_s"], target=("under", 1))


def flood(bench):
    count = bench.size(2_000, 300)
    figures = bench.take(pressure.flood, count)
    what = f"Ten conversations behind another agent's {count:,}: times slower"
    yield Line(what, figures["flooded_s"] / figures["alone_s"], target=("at most", 3))


def hanging(bench):
    for what, measure in [
        ("Ten conversations beside a judge that hangs", isolation.hanging_judge),
        ("An alert to Slack beside a webhook that hangs", isolation.hanging_channel),
    ]:
        figures = bench.take(measure)
        yield Line(f"{what}: times slower", figures["beside_s"] / figures["alone_s"], target=("at most", 2))


def limits(bench):
    limit = SLOTS // 4
    figures, what = (
        bench.take(pressure.rate_limit, limit, bench.size(8, 2)),
        f"A judge that allows {limit} calls at once: ",
    )
    yield Line(what + "% of calls refused", figures["refused_percent"], target=("at most", 20))
    yield Line(what + "% of that used", figures["used_percent"], target=("at least", 60))
    yield Line(what + "results missing", figures["missing"], target=("at most", 0))
    yield Line(
        f"Once that limit is lifted, seconds until {0.75 * SLOTS:.0f} calls are in flight",
        figures["recovery_s"],
        target=("at most", 10),
    )


def backlog(bench):
    few, many = bench.size((1_000, 100_000), (100, 2_000))
    figures = bench.take(pressure.backlog, few, many)
    what = f"Memory with {many:,} conversations waiting, times that with {few:,}"
    yield Line(what, figures["many_mb"] / figures["few_mb"], target=("at most", 1.2))


def workers(bench):
    one, four = (bench.take(postgresql.workers, processes, bench.size(20, 3)) for processes in (1, 4))
    what = "Four processes on PostgreSQL: times as many graded as by one"
    yield Line(what, four["a_second"] / one["a_second"], target=("at least", 3.5))


def costs(bench):
    """For the sizing tables, which are printed apart."""
    return bench.take(postgresql.costs, bench.size(300, 10), bench.size(1_500, 50))


ROWS = {
    row.__name__: row
    for row in (
        throughput,
        cpu,
        calls,
        ingest,
        alerts,
        faults,
        grade,
        footprint,
        flood,
        hanging,
        limits,
        backlog,
        workers,
    )
}
