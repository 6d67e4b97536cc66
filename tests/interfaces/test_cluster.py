"""`--scheduler`, against a real Dask scheduler and two workers on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from regretless import BadInput
from regretless.checking import cluster
from regretless.checking.settings import Settings
from regretless.checking.targets import discover

distributed = pytest.importorskip("distributed")

# The first worker process to reach this theorem kills the Dask worker that drives it.
FATAL = """
    import os, signal

    @theorem("fatal")
    def fatal(x: Real):
        if str(os.getppid()) in open("{pids}").read().split() and not os.path.exists("{mark}"):
            open("{mark}", "w").close()
            os.kill(os.getppid(), signal.SIGKILL)
        show(x * x >= 0)
"""
ROOT = """
    @theorem("root")
    def root(x: NonNegative):
        show(2 * sqrt(x) <= 1 + x)
"""


@pytest.fixture
def scheduler(tmp_path):
    processes = []
    contact = tmp_path / "scheduler.json"

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", contact)
        for _ in range(600):
            if contact.exists() and contact.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        (tmp_path / "pids").write_text(" ".join(str(process.pid) for process in processes[1:]))
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def results(run):
    def results(*arguments):
        entries = json.loads(run("regretless", *arguments, "--json").stdout)["results"]
        return [entry | {"seconds": 0, "timings": {}} for entry in entries]

    return results


def test_an_audit_on_a_cluster_is_the_local_audit(results, write, claims, scheduler):
    targets = [claims(square="x**2 + 1 >= 2*x", cube="x**3 >= 0"), write("root.py", ROOT)]
    local = results("audit", *targets)
    assert [bool(entry["mutants"]) for entry in local] == [True, False, True]
    assert {"refuted", "undefined"} <= {mutant["outcome"] for mutant in local[2]["mutants"]}
    assert results("audit", *targets, "--scheduler", scheduler[0]) == local


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(results, write, claims, scheduler, tmp_path):
    address, workers = scheduler
    targets = [
        claims(**{f"c{k}": f"x**2 + {k} >= 2*x + 2" for k in range(6)}),
        write("fatal.py", FATAL.format(pids=tmp_path / "pids", mark=tmp_path / "mark")),
    ]
    local = results("check", *targets)
    assert [entry["verdict"] for entry in local] == ["refuted"] * 3 + ["proved"] * 4
    assert results("check", *targets, "--scheduler", address) == local
    assert sorted(worker.poll() is None for worker in workers) == [False, True]


def test_a_scheduler_with_no_workers_is_reported(claims, monkeypatch, capsys):
    monkeypatch.setattr(cluster, "_WORKER_TIMEOUT", 0.1)
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=0, **local) as empty,
        closing(cluster.Cluster(empty.scheduler_address)) as workers,
        pytest.raises(BadInput, match="has no workers; start one"),
    ):
        list(workers.run(discover([claims(a="x > 0")]), Settings()))
    assert "waiting" in capsys.readouterr().err
