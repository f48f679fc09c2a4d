"""Runs tasks here or on several cores. Results come in order, so the bytes never differ."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from qgen.errors import QgenError

Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # done, total
_MOST_WORKERS = 16
_STEPS = 500


class Mapper(Protocol):
    """Works like `map`."""

    def __call__(
        self, work: Callable[[Any], Result], tasks: Iterable[Any], /
    ) -> Iterator[Result]: ...


def in_halves(progress: Progress | None) -> tuple[Progress | None, Progress | None]:
    """One progress as two, for a job that has two stages of about equal length."""
    if progress is None:
        return None, None

    def first(done: int, total: int) -> None:
        progress(done * _STEPS // total, 2 * _STEPS)

    def second(done: int, total: int) -> None:
        progress(_STEPS + done * _STEPS // total, 2 * _STEPS)

    return first, second


def cores() -> int:
    """How many workers to start by default: one for each core that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
    return min(os.cpu_count() or 1, _MOST_WORKERS)


def collect_seldom() -> None:
    """Make Python collect garbage less often.

    Pages and marks are millions of small tuples with few cycles, so collecting wastes time.
    """
    gc.set_threshold(1_000_000, 10, 10)


@contextmanager
def pool(workers: int) -> Iterator[Mapper]:
    """A `map` that shares its tasks among so many processes, none of which outlives the block."""
    if workers <= 1:
        yield map
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    # Spawn is all that Windows has, so it is what runs everywhere.
    context = multiprocessing.get_context("spawn")
    earlier_children = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(workers, mp_context=context, initializer=_start_worker)

    def run(work: Callable[[Any], Result], tasks: Iterable[Any], /) -> Iterator[Result]:
        listed = list(tasks)
        with _interrupts_deferred():
            return executor.map(work, listed)

    try:
        yield run
    except BrokenExecutor:
        raise QgenError(
            "A worker stopped, perhaps for lack of memory. Try again with --workers 1."
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - earlier_children:
            worker.terminate()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Prepare a new worker. Ctrl-C is left to the parent, which tidies up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_seldom()
    # It has nothing left to save when it ends, and freeing its caches would take half a second.
    atexit.register(os._exit, 0)


def _end_with_parent() -> None:
    """End this worker when its command does. After a kill it would otherwise wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Put off Ctrl-C until the block ends.

    A new worker inherits this, so Ctrl-C cannot make it print a traceback as it starts.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
