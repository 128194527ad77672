"""Makes the engines' time limits count processor time, so that a busy machine is fair to them."""

import threading
import time


class _ProcessorTimer(threading.Timer):
    """Counts the time that the thread which made it has run. Needs Linux or a BSD."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._clock = time.pthread_getcpuclockid(threading.get_ident())
        self._due = time.clock_gettime(self._clock) + self.interval

    def run(self):
        while (left := self._due - time.clock_gettime(self._clock)) > 0:
            if self.finished.wait(left):
                return
        self.function(*self.args)


def count_processor_time():
    """For the rest of this process. Every release keeps time with these two."""
    threading.Timer = _ProcessorTimer
    time.monotonic = time.thread_time
