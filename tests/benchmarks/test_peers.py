import json
import math
import sys
from subprocess import PIPE

import pytest

from benchmarks.peers import environments, ours, rows, sizing
from benchmarks.peers.bench import Bench
from benchmarks.peers.processes import cpu_ms, running
from benchmarks.peers.serving import missing
from benchmarks.peers.table import Line, best, percentile, tables_of


@pytest.mark.parametrize(
    ("we", "they", "verdict"),
    [
        (48, 9, "yes"),
        (47, 9, "**no**"),
        (48, 10, "**no**"),
        (48, math.nan, "not measured"),
        (1, math.nan, "**no**"),
    ],
)
def test_a_line_is_met_only_when_each_of_its_targets_is(we, they, verdict):
    ratio = we / best(max, {"mlflow": 4, "deepeval": they})
    assert Line("Speed", we, {}, ratio, ("at least", 48), ("at least", 5)).verdict == verdict


def test_the_table_puts_each_peer_in_its_column():
    line = Line("CPU", 15.04, {"mlflow": 1209.4, "phoenix": math.nan}, 0.0125, ratio_target=("at most", 0.1))
    compared, alone = tables_of([Line("Memory", 250, target=("under", 200)), line])
    assert compared.endswith("| CPU | 15 | ? |  | 1,209 | 0.0125 | ratio at most 0.1 | yes |")
    assert alone.endswith("| Memory | 250 | under 200 | **no** |")


def test_the_95th_percentile_of_forty_leaves_two_above_it():
    assert percentile(range(40, 0, -1), 0.95) == 38


@pytest.mark.parametrize(("grading_ms", "processes"), [(5, 8), (95, 15)])
def test_processes_are_sized_by_calls_or_by_cpu_whichever_needs_more(grading_ms, processes):
    costs = {"singly_afterword_ms": 5, "grading_afterword_ms": grading_ms, "memory_mb": 200}
    costs |= {"singly_postgresql_ms": 1, "grading_postgresql_ms": 2, "connections": 20, "characters": 4_000}
    plan = sizing.plan(costs, a_second=100)
    assert plan["Their connections"] == processes * 20
    assert plan["Cores busy in PostgreSQL"] == 0.3
    assert plan["Input tokens a minute, millions"] == 6


def test_a_result_that_is_absent_failed_or_short_of_an_answer_is_missing():
    rubric = {"criteria": ["polite"], "data_points": []}
    whole = {"status": "completed", "grade": "pass", "sentiment": "neutral", "data_results": []}
    whole["criteria_results"] = [{"result": "success"}]
    changes = [{}, {"status": "failed"}, {"criteria_results": [{"result": "unknown"}]}]
    evaluations = [whole | change | {"interaction_id": n} for n, change in enumerate(changes)]
    assert missing(evaluations, [{"id": n} for n in range(4)], rubric) == 3


def test_the_cpu_of_a_process_includes_its_children():
    spin = "import time\nwhile time.process_time() < 0.2: pass"
    parent = (
        f"import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', {spin!r}]); print(); input()"
    )
    with running([sys.executable, "-Suc", parent], stdin=PIPE, stdout=PIPE) as process:
        process.stdout.readline()
        assert cpu_ms(process.pid) >= 180


def test_an_install_is_sized_with_and_without_its_bytecode(tmp_path):
    (tmp_path / "__pycache__").mkdir()
    for name in ("code.py", "__pycache__/code.pyc"):
        (tmp_path / name).write_bytes(b"x" * 2**20)
    assert environments.size(tmp_path) == pytest.approx({"mb": 1, "compiled_mb": 2}, abs=0.05)


def test_a_failed_measurement_loses_no_other_and_is_taken_again_on_resuming(tmp_path):
    def inverse(_, number):
        taken.append(number)
        return {"value": 1 / number if len(taken) < 3 else 7}

    taken, bench = [], Bench(tmp_path)
    assert bench.take(inverse, 2)["value"] == 0.5
    assert math.isnan(bench.take(inverse, 0)["value"])
    assert bench.failures == ["inverse 0"]
    resumed = Bench(tmp_path, resume=True)
    assert [resumed.take(inverse, number)["value"] for number in (2, 0)] == [0.5, 7]
    assert taken == [2, 0, 0]


class FromTheCheckout(Bench):
    program = [sys.executable, "-m", "afterword"]


def test_the_real_server_grades_the_peers_workload_in_one_small_call_each(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_sustained", lambda bench: bench.take(ours.grading, 10, 0, 0))
    with FromTheCheckout(tmp_path, peers=False) as bench:
        assert [line.verdict for line in rows.calls(bench)] == ["yes", "yes"]
    [figures] = json.loads(bench.file.read_text())["figures"].values()
    assert (figures["calls"], figures["missing"]) == (1, 0)
    assert figures["cpu_ms"] > 0
