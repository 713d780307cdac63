"""Other processes that run the command line. A worker plans the same batch, and is told which job to do next."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue

from ..scene import processes
from .jobs import Job, Result

_ANSWER = "fire-materials result: "


def _ticket(job: Job) -> str:
    return json.dumps([job.digest, str(job.output)])


def serve(jobs: list[Job]) -> None:
    """A worker's life. It ends with its input, so it does not outlive a killed parent by more than one job."""
    planned = {_ticket(job): job for job in jobs}
    for line in sys.stdin:
        job = planned.get(line.strip())
        print(f"\n{_ANSWER}{json.dumps(job and job.attempt())}", flush=True)


class _Worker:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.command = processes.command("batch.cli", ["--as-worker", *arguments])
        self.process: subprocess.Popen[str] | None = None

    def do(self, job: Job) -> Result:
        process = self.process = self.process or subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, errors="replace",
        )  # fmt: skip
        assert process.stdin and process.stdout
        with suppress(OSError):
            print(_ticket(job), file=process.stdin, flush=True)
        last_words = ""
        for line in process.stdout:
            if line.startswith(_ANSWER):
                answer = json.loads(line.removeprefix(_ANSWER))
                return Result(*answer) if answer else job.failed("Its inputs changed during the run.")
            last_words = line.strip() or last_words
        self.close()
        return job.failed(f"Its worker stopped with code {process.returncode}. {last_words}".strip())

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError, ValueError):
                process.communicate()
            process.wait()


def run(arguments: Sequence[str], count: int, jobs: list[Job]) -> Iterator[Result]:
    """A worker that crashes fails its one job, and is replaced."""
    workers = [_Worker(arguments) for _ in range(count)]
    idle = SimpleQueue[_Worker]()
    for worker in workers:
        idle.put(worker)

    def do(job: Job) -> Result:
        worker = idle.get()
        try:
            return worker.do(job)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(count)
    try:
        for future in as_completed([pool.submit(do, job) for job in jobs]):
            yield future.result()
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        for process in filter(None, (worker.process for worker in workers)):
            process.terminate()
        raise
    finally:
        pool.shutdown()
        for worker in workers:
            worker.close()
