"""Background tasks, and the one place where a fault is logged and counted."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

from catsgame.runtime.database.base import FileLost, StorageError
from catsgame.runtime.monitoring.metrics import Metrics

log = logging.getLogger(__name__)
T = TypeVar("T")


class Tasks:
    """Holds each task until it ends, since the event loop does not."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._running: set[asyncio.Task[Any]] = set()
        self._is_closed = False

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, name: str, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, name=name)
        self._running.add(task)
        task.add_done_callback(self._ended)
        if self._is_closed:  # a last transaction can still wake the jobs
            task.cancel()
        return task

    def report(self, what: str, error: BaseException, source: str = "internal") -> None:
        if isinstance(error, StorageError):
            if not isinstance(error, FileLost):  # which has had its one line
                log.error("%s failed. %s", what, error)
            source = "storage"
        else:
            log.error("%s failed", what, exc_info=error)
        self._metrics.count_error(source)

    async def close(self) -> None:
        self._is_closed = True
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.report(task.get_name(), error)
