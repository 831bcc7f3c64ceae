"""The studio's preview and corrections, with ten gestures of five real takes and an open tab."""

import asyncio
import json
import math
import multiprocessing
import os
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count, groupby
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp

from benchmarks.bench import CAMERAS, Bench
from benchmarks.clips import Clip, joined, read
from benchmarks.findings import MILLISECONDS, RATIO, SHARE, Case, Figure, Findings
from benchmarks.scale import FLAT, MEGABYTES
from benchmarks.timing import cpu_seconds
from gestrel.core.errors import DataError
from gestrel.core.frame import VIDEO_KINDS, Frame, Kind
from gestrel.core.span import OTHER
from gestrel.parallel.one_core import one_core
from gestrel.sources import VideoWriter, open_source
from gestrel.studio import Studio
from gestrel.studio.watch import Moment
from gestrel.synth.writing import SUFFIXES
from gestrel.web import Camera

DATA = {Kind.COLOUR: "iri", Kind.DEPTH: "utd-depth"}
GESTURES, TAKES = 10, 5
REST = 1.0
"""Seconds for which each clip's last picture is held before its correction."""
SECONDS = "{:.2f} s"
SPAWN = multiprocessing.get_context("spawn")


def preview(bench: Bench) -> Findings:
    """The studio's frame rate and CPU beside spot's, and its memory over an hour of frames."""
    for kind in VIDEO_KINDS:
        with _folder(bench, kind) as (folder, unseen):
            video = _film(folder.with_name(f"camera{SUFFIXES[kind]}"), unseen)
            yield from _speed(folder, video, kind)
            with ProcessPoolExecutor(1, SPAWN) as fresh:
                hour = 60 if bench.quick else 3600
                early, late = fresh.submit(_memory, folder, video, kind, hour).result()
        yield Figure(f"{kind}: memory, last tenth over second", late / early, RATIO, most=FLAT)
        yield Figure(f"{kind}: memory", late, MEGABYTES)


def correction(bench: Bench) -> Findings:
    """From a correction's click until its model is live, while the preview runs."""
    for kind in VIDEO_KINDS:
        with _folder(bench, kind) as (folder, unseen), _open(folder, kind) as (studio, _):
            tried = [_correct(studio, clip, 100.0 * row) for row, clip in enumerate(unseen)]
        live, settled = zip(*filter(None, tried), strict=True)
        yield Figure(f"{kind}: takes that were not usable", len(tried) - len(live), "{}", most=0)
        yield Figure(f"{kind}: on one core, median", median(live), SECONDS, most=1)
        yield Figure(f"{kind}: on one core, slowest of {len(live)}", max(live), SECONDS, most=1)
        yield Figure(f"{kind}: until the thresholds are learned too", max(settled), SECONDS)


def _speed(folder: Path, video: Path, kind: Kind) -> Findings:
    times = [frame.time for frame in read(video)]
    with _open(folder, kind) as (studio, received):
        model, starts = studio.trainer.course.model, count(0, times[-1] + REST)

        def another_pass() -> Callable[[Frame], None]:
            start = next(starts)
            return lambda frame: studio.see(replace(frame, time=start + frame.time))

        cpu_seconds(map, another_pass(), read(video))  # warms it
        spot = flat_out = 0.0
        for _ in range(3):  # in turns, so that a busy spell slows both
            spot += cpu_seconds(model.spot, video)
            flat_out += cpu_seconds(map, another_pass(), read(video))
        paced_spot, _ = _paced(video, len(times), model.spotter().push_frame)
        before = received.value
        paced, took = _paced(video, len(times), another_pass())
        time.sleep(REST)  # for the last picture to arrive
        rate = (received.value - before) / len(times) * times[-1] / took
    yield Figure(f"{kind}: frame rate over the source's", rate, SHARE, least=0.99)
    yield Figure(f"{kind}: a frame", 1e3 * paced / len(times), MILLISECONDS)
    yield Figure(
        f"{kind}: CPU over spot's, at the camera's pace", paced / paced_spot, RATIO, most=1.5
    )
    yield Figure(f"{kind}: CPU over spot's, flat out", flat_out / spot, RATIO, most=1.5)


def _paced(video: Path, frames: int, see: Callable[[Frame], object]) -> tuple[float, float]:
    """Play the video as a camera. Seconds of CPU, and seconds from first frame to last."""
    arrivals: list[float] = []

    def on_frame(frame: Frame) -> None:
        if len(arrivals) < frames:
            arrivals.append(time.monotonic())
            see(frame)

    start = time.process_time()
    with Camera(partial(open_source, video), on_frame=on_frame, on_trouble=print):
        while len(arrivals) < frames:
            time.sleep(0.05)
    return time.process_time() - start, arrivals[-1] - arrivals[0]


def _memory(folder: Path, video: Path, kind: Kind, seconds: float) -> tuple[float, float]:
    """Megabytes at their highest in the second tenth of the time, and in the last."""
    peaks, now = [0.0] * 10, 0.0
    with one_core(), _open(folder, kind) as (studio, _):
        while now < seconds:
            start = now + REST
            for frame in read(video):
                studio.see(replace(frame, time=(now := start + frame.time)))
                tenth = min(int(10 * now / seconds), 9)
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                peaks[tenth] = max(peaks[tenth], pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
    return peaks[1], peaks[-1]


def _correct(studio: Studio, clip: Clip, start: float) -> tuple[float, float] | None:
    """CPU seconds until it is live, and until it is fully learned; None if it taught nothing.

    Both are stretched by the preview's share of the core.
    """
    frames = list(clip.frames())
    step = clip.duration / len(frames)
    frames = [frames[0]] * math.ceil(REST / step) + frames + [frames[-1]] * math.ceil(REST / step)
    timed = [replace(frame, time=start + row * step) for row, frame in enumerate(frames)]
    preview_share = cpu_seconds(map, studio.see, timed) / (len(timed) * step)
    rows = [moment for moment in studio.pipeline.watch.moments if moment.when.start >= start]
    old, began = studio.trainer.course.model, time.process_time()
    studio.correct(*_opposite(studio, clip.label, rows))
    studio.see(replace(timed[-1], time=timed[-1].time + step))
    live, stand_in = time.process_time() - began, studio.trainer.course.model
    studio.refresh()
    new = studio.trainer.settled().model
    settled = time.process_time() - began
    studio.undo()
    studio.refresh()
    studio.trainer.settled()
    if min(len(stand_in.examples), len(new.examples)) <= len(old.examples):
        return None
    return live / (1 - preview_share), settled / (1 - preview_share)


def _opposite(studio: Studio, label: str, rows: list[Moment]) -> tuple[str, int]:
    """Whatever the model said, the user says the opposite, and chooses a row if need be."""
    if spotted := [moment for moment in rows if moment.event]:
        return OTHER, spotted[-1].id
    try:
        return label, studio.corrections.missed(label, studio.trainer.course.model).id
    except DataError:
        return label, max(rows, key=lambda moment: moment.when.duration).id


@contextmanager
def _folder(bench: Bench, kind: Kind) -> Iterator[tuple[Path, list[Clip]]]:
    """A temporary gesture folder, and one further clip of each of its gestures."""
    clips = [clip for clip in bench.clips(DATA[kind]) if clip.label != OTHER]
    gestures = [list(takes) for _, takes in groupby(clips, lambda clip: clip.label)][:GESTURES]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "gestures")
        for takes in gestures:
            (folder / takes[0].label).mkdir(parents=True)
            for clip in takes[:-1][:TAKES]:
                shutil.copy(clip.path, folder / clip.label)
        mirrored = DATA[kind] in CAMERAS and CAMERAS[DATA[kind]].mirrored
        (folder / "camera.json").write_text(json.dumps({"mirrored": mirrored}))
        yield folder, [takes[min(TAKES, len(takes) - 1)] for takes in gestures]


def _film(path: Path, clips: Sequence[Clip]) -> Path:
    with VideoWriter(path) as writer:
        for frame in joined("camera", clips).frames():
            writer.write(frame.image, frame.time)
    return path


@contextmanager
def _open(folder: Path, kind: Kind) -> Iterator[tuple[Studio, Any]]:
    """A studio that has learned, and the count of pictures that its tab has received."""
    with Studio(folder, kind) as studio:
        received = SPAWN.Value("q", 0)
        tab = SPAWN.Process(target=_tab, args=(studio.server.url, received))
        tab.start()
        try:
            studio.trainer.settled()
            while tab.is_alive() and not studio.server.watched:
                time.sleep(0.05)
            yield studio, received
        finally:
            tab.kill()
            tab.join()


def _tab(url: str, received: Any) -> None:
    """Asks what the Test panel does. A browser's own CPU is not the studio's."""

    async def watch() -> None:
        origin, explained = "/".join(url.split("/")[:3]), None
        async with aiohttp.ClientSession(headers={"Origin": origin}) as session:
            async for message in await session.ws_connect(f"{url}socket"):
                if isinstance(message.data, bytes):
                    received.value += 1
                    continue
                topic, data = message.json()
                last = data["moments"][-1] if topic == "log" and data["moments"] else None
                if last and last["id"] != explained:
                    explained = last["id"]
                    asking = session.post(f"{url}api/explain", json={"moment": last["id"]})
                    asked.append(asyncio.ensure_future(_answer(asking)))

    asked: deque[asyncio.Future] = deque(maxlen=100)
    asyncio.run(watch())


async def _answer(request: Any) -> bytes:
    async with request as response:
        return await response.read()


CASES: dict[str, Case] = {"studio-preview": preview, "studio-correction": correction}
