"""A long watch through an unreliable camera, played as fast as the spotter takes its pictures."""

import logging
import queue
import random
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench
from benchmarks.findings import COUNT, RATIO, Case, Failure, Figure, Findings
from benchmarks.scale import FLAT, FPS, GESTURES, MEGABYTES
from gestrel.analysis.scoring import score_events
from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.core.span import Span
from gestrel.sources import live
from gestrel.synth import Scene, perform, render

MOVEMENTS = (*GESTURES, "drink", "_other", "_other")
DROP, BURST = 0.03, 0.005
"""The chance that a picture is lost, and that it begins three that arrive at once."""
STALL_EVERY, LOSS_EVERY = 60, 300
"""Mean seconds between stalls, and between lost connections."""
OUTAGE = (0.6, 8.0)
"""Seconds of the scene that either hides."""
WARM = 0.1
"""The share of the watch after which memory is first read."""

Picture = tuple[int, Frame]
"""With its number in the scene, where none is lost."""


class FaultyCamera:
    """Films a few clips in random order, without end.

    Attributes:
        spans, outages: What was performed and what was hidden, in the scene's own time.
    """

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.outages: list[Span] = []
        self.latest = 0
        self._random = random.Random(0)
        self._taken: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._refusing = False
        performances = [perform(name, seed=seed, style=1) for seed, name in enumerate(MOVEMENTS)]
        self._clips = [
            (list(render(p, Scene.random(1), kind=Kind.DEPTH, fps=FPS)), p.spans)
            for p in performances
        ]
        self._scene = enumerate(self._film())

    def connect(self) -> live.Feed[Picture]:
        """Timestamps begin at 0 on each connection. Half of the time, one attempt is refused."""
        if self._refusing:
            self._refusing = False
            raise SourceError("soak", "cannot be opened", "Wait")
        first, hurried = None, 0
        for number, frame in self._scene:
            first, chance = number if first is None else first, self._random.random
            if chance() < 1 / (LOSS_EVERY * FPS):
                self._hide(number, "lost connection")
                self._refusing = chance() < 0.5
                return
            if chance() < 1 / (STALL_EVERY * FPS):
                self._hide(number, "stall")
                time.sleep(1.1 * live.POLL)
            elif chance() >= DROP:
                hurried = 2 if chance() < BURST else hurried - 1
                yield (number, frame), (number - first) / FPS
                with suppress(queue.Empty):
                    while hurried <= 0 and self._taken.get(timeout=live.RELEASE_WAIT / 2) < number:
                        pass

    def convert(self, picture: Picture, moment: float) -> Frame:
        self.latest, frame = picture
        self._taken.put(self.latest)
        return replace(frame, time=moment, image=frame.image.copy())

    def _film(self) -> Iterator[Frame]:
        played = 0
        while True:
            frames, spans = self._random.choice(self._clips)
            start = played / FPS
            self.spans += [Span(start + s.start, start + s.end, s.label) for s in spans]
            yield from frames
            played += len(frames)

    def _hide(self, number: int, cause: str) -> None:
        hidden = round(self._random.uniform(*OUTAGE) * FPS)
        self.outages.append(Span(number / FPS, (number + hidden + 1) / FPS, cause))
        for _ in range(hidden):
            next(self._scene)


def soak(bench: Bench) -> Findings:
    """An hour of synthetic depth from a live source, with drops, stalls and reconnects."""
    seconds = 120 if bench.quick else 3600
    model = bench.teach(bench.figures(GESTURES, Kind.DEPTH, people=3, takes=1))
    spotter = model.spotter()
    camera, events, clocks, warm = FaultyCamera(), [], [], None
    logging.getLogger(live.__name__).setLevel(logging.ERROR)
    threads = threading.active_count()
    with live.LiveSource("soak", camera.connect, camera.convert) as source:
        for frame in source:
            events += spotter.push_frame(frame)
            clocks.append((frame.time, now := camera.latest / FPS))
            if warm is None and now >= WARM * seconds:
                warm = _status()
            if now >= seconds:
                break
        end = _status()

    # The source cannot know how much of the scene a lost connection hid.
    seen, true = np.transpose(clocks)
    events = [
        replace(e, start=np.interp(e.start, seen, true), end=np.interp(e.end, seen, true))
        for e in events + spotter.flush()
    ]
    spans = [span for span in camera.spans if span.start < now and span.label in model.labels]
    score = score_events(events, spans, now)
    hidden = [*camera.outages, Span(now, np.inf, "end")]
    cut = {s for s in spans if any(h.start < s.end and s.start < h.end for h in hidden)}
    missed = [span for span in score.missed if span not in cut]

    yield Figure("pictures dropped or hidden", 1 - len(clocks) / (now * FPS))
    for cause in ("stall", "lost connection"):
        yield Figure(f"{cause}s", sum(o.label == cause for o in camera.outages), COUNT)
    yield Figure("times that did not increase", int((np.diff(seen) <= 0).sum()), COUNT, most=0)
    yield Figure(f"missed, of {len(spans) - len(cut)} gestures in view", len(missed), COUNT)
    yield Figure(f"missed, of {len(cut)} cut by an outage", len(score.missed) - len(missed), COUNT)
    yield Figure("false events", len(score.false), COUNT)
    yield Figure("memory at the start, once warm", warm["memory"], MEGABYTES)
    yield Figure("memory at the end", end["memory"], MEGABYTES)
    yield Figure("memory, end over start", end["memory"] / warm["memory"], RATIO, most=FLAT)
    yield Figure("threads at the start", warm["threads"], COUNT)
    yield Figure("threads at the end", end["threads"], COUNT, most=warm["threads"])
    yield Figure("threads left after closing", threading.active_count() - threads, COUNT, most=0)
    for kind, things in (("missed", missed), ("false", score.false)):
        for thing in things:
            gap = min(max(h.start - thing.end, thing.start - h.end, 0) for h in hidden)
            yield Failure(f"{thing.start:.1f} s", f"{kind} {thing.label}, {gap:.1f} s from outage")


def _status() -> dict[str, float]:
    """The whole process's resident megabytes and threads."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return {
        "memory": int(status["VmRSS"].split()[0]) * 1024 / 1e6,
        "threads": int(status["Threads"]),
    }


CASES: dict[str, Case] = {"soak": soak}
