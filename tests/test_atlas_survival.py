"""An atlas is the same, byte for byte, whatever is killed on the way."""

import os
import pickle
import signal
import subprocess
import sys
import time
from copy import copy

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster
from test_atlas import contents

import orthosem
from orthosem import build_atlas
from orthosem.atlas import entries
from orthosem.atlas.parts import Parts

SIZE, PARTS = 5, 40


@pytest.fixture(scope="module")
def emb():
    vectors = np.random.default_rng(0).standard_normal((SIZE * PARTS, 32))
    return orthosem.Embeddings([f"w{i}" for i in range(len(vectors))], vectors)


@pytest.fixture(scope="module")
def whole(emb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    build_atlas(emb, folder, part_size=SIZE)
    return contents(folder)


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes, each of which is restarted if it dies."""
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": 0}
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),  # Dask waits for the dead
        LocalCluster(**options, **private, scheduler_kwargs={"dashboard": False}) as cluster,
    ):
        yield cluster


def start(emb, folder, *options):
    """The command, in a process of its own, once it has written three parts."""
    code = """
import pickle, sys
from orthosem.cli import commands, main
commands._embeddings = lambda _: pickle.load(sys.stdin.buffer)
sys.exit(main())"""
    command = [sys.executable, "-c", code, "atlas", folder, f"--part-size={SIZE}", *options]
    slow = {"NUMBA_NUM_THREADS": "1", "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    run = subprocess.Popen(command, env=os.environ | slow, **pipes)
    run.stdin.write(pickle.dumps(emb))
    run.stdin.flush()
    while run.poll() is None and len(list(folder.glob("part-*"))) < 3:
        time.sleep(0.005)
    return run


def test_a_killed_run_resumes(emb, whole, tmp_path):
    with start(emb, tmp_path) as run:
        run.kill()
    kept = {path: path.stat().st_ino for path in tmp_path.glob("part-*")}
    assert 3 <= len(kept) < PARTS
    build_atlas(emb, tmp_path, part_size=SIZE)
    assert contents(tmp_path) == whole
    assert kept == {path: path.stat().st_ino for path in kept}


def test_a_cluster_loses_one_worker_and_then_all(emb, whole, cluster, tmp_path, monkeypatch):
    written, killed, write = [], [], Parts.write

    def write_and_kill(parts, number, table):
        write(parts, number, table)
        written.append(number)
        if len(written) in (3, 15):
            with Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(2)
            for nanny in list(cluster.workers.values())[: 1 if len(written) == 3 else 2]:
                killed.append(nanny.pid)
                os.kill(killed[-1], signal.SIGKILL)

    monkeypatch.setattr(Parts, "write", write_and_kill)
    monkeypatch.setattr("orthosem.atlas.workers.entries", None)  # no part is computed here
    build_atlas(emb, tmp_path, part_size=SIZE, scheduler=cluster.scheduler_address)
    assert len(set(killed)) == 3
    assert sorted(written) == list(range(PARTS))
    assert contents(tmp_path) == whole


def test_a_worker_with_other_methods_is_refused(emb, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "sense_lists", lambda _, words, **__: [[["other"]] for _ in words])
    with pytest.raises(ValueError, match="install the same orthosem"):
        build_atlas(copy(emb), tmp_path, first=1, scheduler=cluster.scheduler_address)
    assert contents(tmp_path) == {}


def test_a_lost_scheduler_ends_the_command_with_one_sentence(emb, whole, tmp_path):
    code = """
import time
from distributed import LocalCluster
options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options)
print(cluster.scheduler_address, flush=True)
time.sleep(600)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as scheduler:
        try:
            run = start(emb, tmp_path, "--scheduler", scheduler.stdout.readline().strip())
        finally:
            scheduler.kill()
    errors = run.communicate(timeout=120)[1].decode()
    assert run.returncode == 2 and "Traceback" not in errors, errors
    assert errors.endswith("the same command resumes the atlas\n")
    build_atlas(emb, tmp_path, part_size=SIZE)
    assert contents(tmp_path) == whole
