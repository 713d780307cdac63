"""Progress with the time left, on standard error."""

import sys
from time import monotonic

from ..scene import errands

_SECONDS_BETWEEN_LINES = 1.0


class Progress:
    """Whole lines, which read as well in a farm's log as in a terminal."""

    def __init__(self, total: int, *, silent: bool) -> None:
        self.total, self.silent = total, silent
        self.done = 0
        self.started = self.printed = monotonic()

    def step(self) -> None:
        self.done += 1
        errands.report(self.done / self.total)
        now = monotonic()
        if not self.silent and self.done < self.total and now - self.printed >= _SECONDS_BETWEEN_LINES:
            self.printed = now
            left = (now - self.started) / self.done * (self.total - self.done)
            minutes, seconds = divmod(round(left), 60)
            print(f"{self.done:,} of {self.total:,}, {minutes}:{seconds:02} left", file=sys.stderr, flush=True)
