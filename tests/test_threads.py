import threading
import time

import oracles
import pytest

import orthosem
from orthosem import threads


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")


def test_jobs_run_together_answer_in_order_and_start_no_threads():
    both = threading.Barrier(2, timeout=30)

    def job(number):
        both.wait()
        return number, threads.available()

    assert list(threads.parallel_map(job, range(6))) == [(number, 1) for number in range(6)]


def test_no_threads_at_all_is_refused(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "0")
    with pytest.raises(ValueError, match="NUMBA_NUM_THREADS must be a whole number of at least 1"):
        orthosem.neighbour_lists(orthosem.Embeddings(*oracles.cloud(30, 4)), [[1, 0, 0, 0]])


def test_a_failure_cancels_the_jobs_that_wait():
    begun = []

    def job(number):
        begun.append(1 / number)
        time.sleep(0.05)

    with pytest.raises(ZeroDivisionError):
        list(threads.parallel_map(job, range(200)))
    assert len(begun) < 100


@pytest.mark.parametrize(
    "query",
    ["neighbour_lists", "markov_boundaries", "grow_shrink_many", "explanations", "sense_lists"],
)
def test_the_words_of_a_batch_do_not_depend_on_the_cores(query, monkeypatch):
    emb = orthosem.Embeddings(*oracles.cloud(300, 40))
    shared = getattr(orthosem, query)(emb, emb.words[:100]).to_frame()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    alone = getattr(orthosem, query)(emb, emb.words[:100]).to_frame()
    assert shared[["target", "words"]].equals(alone[["target", "words"]]) and len(alone) >= 100


def test_an_atlas_part_has_the_same_bytes_alone_and_among_others(brown, tmp_path):
    emb = orthosem.Embeddings(brown.words[:3000], brown.vectors[:3000])
    last = orthosem.build_atlas(emb, tmp_path, first=134, part_size=67)[-1]
    among_others = last.read_bytes()
    last.unlink()
    orthosem.build_atlas(emb, tmp_path, first=134, part_size=67)
    assert last.read_bytes() == among_others
