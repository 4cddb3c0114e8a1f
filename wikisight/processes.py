"""Work on all cores."""

import os
import signal
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import connection, resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any


def cores() -> int:
    """The cores that this process may use, which a container can limit."""
    import loky

    return int(loky.cpu_count())


def process_pool(workers: int | None = None, *, threads: bool = False) -> Executor:
    """Workers that leave Ctrl-C to their parent and end with it. Unless they may have `threads`, each takes one core.

    loky, unlike multiprocessing, needs no `__main__` guard in a user's script and hands no open file to a worker.
    """
    import loky

    resource_tracker.ensure_running()  # Started later, by loky, it would lift the mask below.

    class Pool(loky.ProcessPoolExecutor):
        def submit(self, *job: Any, **options: Any) -> Any:
            # This starts the workers. They inherit the mask, which covers them until they can ignore the signal.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            try:
                return super().submit(*job, **options)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, before)

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
    pool = Pool(workers or cores(), initializer=_follow, initargs=(os.getpid(),), env={} if threads else one_thread)
    results = pool._result_queue._reader
    results._recv = partial(results._recv, read=partial(_read_while_alive, pool._processes))
    return pool


def _read_while_alive(workers: Mapping[int, BaseProcess], pipe: int, size: int) -> bytes:
    """loky watches its workers only between results, and would wait for ever for the rest of a killed one's."""
    ready = connection.wait([pipe, *(worker.sentinel for worker in list(workers.values()))])
    return os.read(pipe, size) if pipe in ready else b""


def _follow(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class CrashProofPool:
    """A process pool for work that may kill its worker, as a decoder given a bad file can."""

    def __init__(self) -> None:
        self._pool = process_pool()
        self._replacing = threading.Lock()

    def map[Input, Output](
        self, work: Callable[[Input], Output], inputs: Sequence[Input], *, shares: int = 4
    ) -> list[Output | None]:
        """Results in order. None marks an input that also killed a worker which had nothing else to do.

        Each core gets about so many `shares` of the inputs. More end more evenly, but each costs this process time.
        """
        pool = self._pool
        try:
            return list(pool.map(work, inputs, chunksize=max(1, len(inputs) // (shares * cores()))))
        except BrokenProcessPool:
            with self._replacing:
                if self._pool is pool:
                    self._pool = process_pool()
        return self._one_by_one(work, inputs)

    def close(self) -> None:
        self._pool.shutdown()

    @staticmethod
    def _one_by_one[Input, Output](work: Callable[[Input], Output], inputs: Sequence[Input]) -> list[Output | None]:
        results: list[Output | None] = []
        while len(results) < len(inputs):
            with process_pool(1) as pool:
                try:
                    for one in inputs[len(results) :]:
                        results.append(pool.submit(work, one).result())
                except BrokenProcessPool:
                    results.append(None)
        return results
