"""One run of `build`, `render` or `library`: its workers, its shard, what it prints and its report."""

import json
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path

from .. import documents
from ..errors import FireMaterialsError
from ..scene import migrations
from . import files, jobs, workers
from .jobs import Job, Result
from .progress import Progress

PARTLY_FAILED = 3


class Session:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.results: list[Result] = []
        self.started = time.monotonic()

    @property
    def has_failures(self) -> bool:
        return any(result.error for result in self.results)

    def progress(self, total: int) -> Progress:
        return Progress(total, silent=self.options.quiet)

    def say(self, text: str) -> None:
        if not self.options.quiet:
            print(text)

    def refuse_shards(self) -> None:
        if self.options.shard != (1, 1):
            raise FireMaterialsError(f"One output cannot be split into shards. Put {jobs.NAME} in its name.")

    def one(self, output: Path, make: Callable[[Path], list[str] | None], holding: str = "") -> None:
        """The only output, or the one that sums up a batch."""
        self.results.append(Job(output.stem, output, "", make).run())
        for note in self.results[-1].notes:
            self.say(note)
        self.say(f"Wrote {output}{holding}.")

    def many(self, planned: list[Job]) -> None:
        """Does this shard's share. In a worker it does not return."""
        options = self.options
        if options.as_worker:
            workers.serve(planned)
            raise SystemExit(0)
        number, count = options.shard
        share = planned[number - 1 :: count]
        runner = partial(workers.run, options.given, options.workers) if options.workers else jobs.in_this_process
        order = {str(job.output): index for index, job in enumerate(share)}
        try:
            for result in jobs.run(share, runner, silent=options.quiet):
                self.results.append(result)
        finally:
            self.results.sort(key=lambda result: order[result.output])
        for note in dict.fromkeys(note for result in self.results for note in result.notes):
            self.say(note)
        counts = Counter(result.status for result in self.results)
        self.say(f"{counts['written']:,} written, {counts['kept']:,} up to date, {counts['failed']:,} failed.")

    def report(self, status: str, error: str | None = None) -> None:
        if self.options.report and not self.options.as_worker:
            seconds = round(time.monotonic() - self.started, 3)
            items = [result._asdict() for result in self.results]
            table = {"format": migrations.FORMAT, "status": status, "error": error, "seconds": seconds, "items": items}
            documents.write_text(self.options.report, json.dumps(table, indent=2) + "\n")


def command(run: Callable[[Namespace, Session], None]) -> Callable[[Namespace], int]:
    """Gives a command a session, and reports however it ends."""

    @wraps(run)
    def wrapped(options: Namespace) -> int:
        session = Session(options)
        if options.report:
            sources = (getattr(options, name, None) for name in ("recipe", "source"))
            files.spare_inputs([options.report], map(Path, filter(None, sources)))
        # At once, so that an unwritable report is found early, and a killed run does not leave an old one.
        session.report("running")
        try:
            run(options, session)
        except FireMaterialsError as error:
            session.report("refused", str(error))
            raise
        except KeyboardInterrupt:
            session.report("interrupted")
            raise
        session.report("failed" if session.has_failures else "done")
        return PARTLY_FAILED if session.has_failures else 0

    return wrapped
