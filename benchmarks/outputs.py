"""Several jobs against one, and the wait for an action. Wall times: use a quiet machine."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.bench import Bench
from benchmarks.clips import HERE
from benchmarks.findings import COUNT, MILLISECONDS, RATIO, Case, Figure, Findings, UnavailableError
from benchmarks.timing import output_of
from gestrel.core.frame import Kind
from gestrel.outputs import Dispatcher, check_actions
from gestrel.outputs.fields import sample_event

SECONDS = "{:.1f} s"
FRAME = 1000 / 30
"""Milliseconds."""
EVENTS = 100
CONNECTING = 0.5
"""Seconds. A camera takes longer to open, so no real event comes before the broker answers."""
PAUSE = 0.1
"""Seconds between events, so that each finds its action idle, as a person's gestures do."""


def jobs(bench: Bench) -> Findings:
    """`gestrel spot --jobs 2` against one job on all of `utd-depth`, start-up included."""
    if (os.cpu_count() or 1) < 2:
        raise UnavailableError("needs two cores")
    clips = bench.clips("utd-depth")
    with TemporaryDirectory() as folder:
        model = Path(folder, "model.gestrel")
        bench.teach([clip for clip in clips if clip.take == clips[0].take]).save(model)
        command = [sys.executable, "-m", "gestrel", "spot", model, "--mirrored", "--json"]
        output_of([*command, clips[0].path])  # compiles
        seconds, printed = [], []
        for count in (1, 2):
            start = time.perf_counter()
            printed.append(output_of([*command, "--jobs", count, *(clip.path for clip in clips)]))
            seconds.append(time.perf_counter() - start)
            yield Figure(f"--jobs {count} ({len(clips)} files)", seconds[-1], SECONDS)
    yield Figure("two jobs over one", seconds[0] / seconds[1], RATIO, least=1.7)
    yield Figure("the output differs", int(printed[0] != printed[1]), COUNT, most=0)


def action_delay(bench: Bench) -> Findings:
    """From an event to its arrival in another process on loopback, while spotting goes on."""
    clip = bench.figures(["wave"], Kind.DEPTH, people=1, takes=1)[0]
    frames, model = list(clip.frames()), bench.teach([clip])

    def spotting() -> Iterator[object]:
        while True:
            yield from map(model.spotter().push_frame, frames)

    work = spotting()
    deque(islice(work, len(frames)), maxlen=0)  # compiles
    for kind in ("osc", "webhook", "mqtt"):
        delays = _delays(kind, work, 5 if bench.quick else EVENTS)
        yield Figure(f"{kind}: median of {len(delays)}", float(np.median(delays)), MILLISECONDS)
        yield Figure(f"{kind}: slowest", float(delays.max()), MILLISECONDS, most=FRAME)


def _delays(kind: str, work: Iterator[object], count: int) -> np.ndarray:
    """Milliseconds. Both processes read the system's one monotonic clock."""
    command = [sys.executable, HERE / "receiver.py", kind]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as receiver:
        try:
            action = {"gesture": "wave", kind: receiver.stdout.readline().strip(), "cooldown": 0}
            with Dispatcher(check_actions({"action": [action]}, ["wave"])) as dispatcher:
                time.sleep(CONNECTING)
                sent = []
                for _ in range(count):
                    sent.append(time.monotonic())
                    dispatcher.dispatch(sample_event("wave"))
                    while time.monotonic() < sent[-1] + PAUSE:
                        next(work)
        finally:
            receiver.terminate()
        arrived = [float(line) for line in receiver.stdout]
    if len(arrived) != count:
        raise UnavailableError(f"{kind}: {len(arrived)} of {count} actions arrived")
    return 1e3 * np.subtract(arrived, sent)


CASES: dict[str, Case] = {"jobs": jobs, "action-delay": action_delay}
