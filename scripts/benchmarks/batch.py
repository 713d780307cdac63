"""Each run is a cold start of the command line, from launching Python to the saved file."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from . import common

# It reports on itself as it ends. Peak memory is not known on Windows.
_MEASURED = """
import os, sys, time
from fire_materials.batch.cli import main
assert main(sys.argv[1:]) == 0
peak = 0
if os.name == "posix":
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.process_time(), peak)
"""


def _cold(*arguments: object) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and peak gigabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-c", _MEASURED, *map(str, arguments), "--quiet"]
    cpu, peak = map(float, subprocess.check_output(command, cwd=common.ROOT, text=True).split()[-2:])
    return cpu, time.perf_counter() - start, peak / 1e9


def materials():
    example = (common.ROOT / "examples" / "materials.toml").read_text()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        recipe, output = Path(folder, "recipe.toml"), Path(folder, "out.blend")
        for count in (1000, 10_000):
            recipe.write_text(example.replace("variations = 250", f"variations = {count // 4}"))
            runs = [_cold("build", recipe, "-o", output) for _ in range(3)]
            cpu, wall, peak = map(statistics.median, zip(*runs, strict=True))
            times.append(cpu)
            size = output.stat().st_size / 1e6
            yield f"{count:,} materials", f"{cpu:.2f} s CPU, {wall:.2f} s wall, {peak:.2f} GB peak, {size:.0f} MB file"
    yield "ratio of CPU times", f"{times[1] / times[0]:.1f}x"


def library():
    with tempfile.TemporaryDirectory() as folder:
        for label in ("every preset", "again, with nothing to do"):
            cpu, wall, _ = _cold("library", "-o", folder)
            yield label, f"{cpu:.1f} s CPU, {wall:.1f} s wall"
        paths = list(Path(folder).glob("*/*.blend"))
        yield "assets", f"{len(paths)}, {sum(path.stat().st_size for path in paths) / 1e6:.0f} MB"


CASES = (materials, library)
