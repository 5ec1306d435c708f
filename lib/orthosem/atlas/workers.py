"""Where the parts are computed: on this machine's cores, or on a Dask cluster."""

import logging
from collections.abc import Generator
from concurrent.futures import CancelledError
from contextlib import suppress

import pyarrow as pa

from orthosem.atlas.entries import Settings, entries
from orthosem.atlas.record import methods
from orthosem.embeddings import Embeddings
from orthosem.threads import parallel_map

Jobs = dict[int, list[str]]  # the words of each part
Results = Generator[tuple[int, pa.Table], None, None]


def on_this_machine(emb: Embeddings, jobs: Jobs, settings: Settings) -> Results:
    """Yield each part's number and table, in order."""
    return parallel_map(lambda number: (number, entries(emb, jobs[number], settings)), jobs)


def _task(words: list[str], emb: Embeddings, settings: Settings, expected: str) -> pa.Table:
    if emb.derived(methods, settings) != expected:
        raise ValueError("a worker gives other answers; install the same orthosem and NumPy on all")
    return entries(emb, words, settings)


def on_cluster(emb: Embeddings, jobs: Jobs, settings: Settings, scheduler: str) -> Results:
    """Yield each part's number and table as it arrives. The workers need no shared disk.

    Dask repeats the tasks of a worker that dies. It cannot remake the embeddings, so they are sent
    again if every copy is lost, for as long as each attempt finishes some part.
    """
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.client import ClosedClientError
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise ValueError('a scheduler needs Dask: pip install ".[dask]" in a clone') from None

    left, fruitless, expected = dict(jobs), 0, emb.derived(methods, settings)
    with silence_logging_cmgr(logging.CRITICAL), Client(scheduler, set_as_default=False) as client:
        while left and fruitless < 3 and client.status == "running":
            fruitless += 1
            with suppress(OSError, ClosedClientError):  # a worker or the scheduler died meanwhile
                sent = *client.scatter([emb, settings], broadcast=True, hash=False), expected
                numbers = {client.submit(_task, left[n], *sent, pure=False): n for n in left}
                for future in as_completed(numbers, loop=client.loop):
                    number = numbers.pop(future)  # so that the cluster forgets the table
                    with suppress(CancelledError, KilledWorker):
                        yield number, future.result()
                        del left[number]
                        fruitless = 0
    if left:
        raise OSError(
            f"{scheduler} is lost, has no workers, or they keep dying (out of memory?); "
            "the same command resumes the atlas"
        )
