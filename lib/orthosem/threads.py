"""Independent jobs on every core."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from orthosem import checks

T = TypeVar("T")

#: More threads would mostly wait for the interpreter's lock, and each needs memory for its job.
MAX_THREADS = 4


def available() -> int:
    """How many threads may be started: just one from within a job, whose cores are in use."""
    if threading.current_thread() is not threading.main_thread():
        return 1
    wanted = int(os.environ.get("NUMBA_NUM_THREADS") or os.cpu_count() or 1)
    return min(checks.whole("NUMBA_NUM_THREADS", wanted, 1), MAX_THREADS)


def parallel_map(function: Callable[[Any], T], jobs: Iterable[Any]) -> Generator[T, None, None]:
    """``map``, on the available threads. Closing the result cancels the jobs that wait."""
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(available()) as pool:
        yield from pool.map(function, jobs)
