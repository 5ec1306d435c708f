"""Answering for many targets: in batches, on every core, with progress."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TypeVar

from orthosem import threads
from orthosem.embeddings import Embeddings, Target, as_list
from orthosem.linalg import blocks
from orthosem.progress import progress
from orthosem.queries.targets import Exclude, Targets, check_exclude, resolve_targets

T = TypeVar("T")


def in_batches(
    answer: Callable[[Targets], list[T]],
    emb: Embeddings,
    targets: Iterable[Target],
    exclude: Exclude,
    label: str,
) -> list[T]:
    """Call ``answer`` on a few seconds' worth of targets at a time, and join its answers in order.

    All targets are looked up first, so that an unknown word is reported before any long work.
    """
    items, exclude, cores = as_list(targets), check_exclude(exclude), threads.available()
    rounds = math.ceil(len(items) / min(64_000_000 / len(emb), 1024) / cores) or 1
    size = max(math.ceil(len(items) / rounds / cores), 32)  # an equal share for each core
    jobs = [resolve_targets(emb, items[run], exclude) for run in blocks(len(items), 1, size)]
    alone = min(len(jobs), cores) < 2  # which leaves any other cores to BLAS
    results = (answer(job) for job in jobs) if alone else threads.parallel_map(answer, jobs)
    answers: list[T] = []
    with closing(results), progress(label, len(items), quiet_below=5000) as advance:
        for found in results:
            answers += found
            advance(len(found))
    return answers
