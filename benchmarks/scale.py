"""Time and memory as the video grows longer and larger. Each run has a process of its own."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2

from benchmarks.bench import Bench
from benchmarks.findings import MILLISECONDS, RATIO, Case, Figure, Findings
from benchmarks.timing import cpu_seconds, decode, output_of
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.sources import VideoWriter
from gestrel.synth import Scene, perform, render
from gestrel.synth.writing import SUFFIXES

GESTURES = ("wave", "clap", "push")
FPS = 10
MEGABYTES, MOST_MEGABYTES = "{:.0f} MB", 500
FLAT, LINEAR = 1.05, 1.1
"""Ratios that still count as no growth: allocators and clocks are not steadier than this."""
SIZES = {"360p": (640, 360), "1080p": (1920, 1080), "4K": (3840, 2160)}

# The peak comes from /proc, because `ru_maxrss` would include the parent's.
SPOT = """
import pathlib, sys, time, gestrel
model = gestrel.load(sys.argv[1])
list(model.spot(sys.argv[2]))
start = time.process_time()
sum(1 for event in model.spot(sys.argv[3]))
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print([time.process_time() - start, int(peak) * 1024 / 1e6])
"""


def length(bench: Bench) -> Findings:
    """Six minutes and an hour of synthetic gestures, at 320×240 and 10 frames a second."""
    hour = 60 if bench.quick else 3600
    for kind in VIDEO_KINDS:
        with _taught(bench, kind) as model:
            clip = _film(model.with_name("clip"), kind, (320, 240))
            short, long = (_looped(clip, seconds) for seconds in (hour / 10, hour))
            (time, memory), (long_time, long_memory) = (
                _spot(model, clip, v) for v in (short, long)
            )
        yield Figure(f"{kind}: a frame, over the hour", 1e3 * long_time / hour / FPS, MILLISECONDS)
        yield Figure(
            f"{kind}: time a frame, long over short", long_time / time / 10, RATIO, most=LINEAR
        )
        yield Figure(f"{kind}: memory, long over short", long_memory / memory, RATIO, most=FLAT)
        yield Figure(f"{kind}: memory", long_memory, MEGABYTES, most=MOST_MEGABYTES)


def size(bench: Bench) -> Findings:
    """One synthetic colour clip, enlarged to 1080p and 4K."""
    with _taught(bench, Kind.COLOUR) as model:
        beyond_decoding = None
        for name, pixels in SIZES.items():
            video = _film(model.with_name(name), Kind.COLOUR, SIZES["360p"], pixels)
            (time, memory), decoded = _spot(model, video, video), cpu_seconds(decode, video)
            beyond_decoding = beyond_decoding or time - decoded
            ratio = time / (beyond_decoding + decoded)
            if name != "360p":
                yield Figure(
                    f"{name}: over 360p plus the extra decoding", ratio, RATIO, most=LINEAR
                )
            yield Figure(f"{name}: memory", memory, MEGABYTES, most=MOST_MEGABYTES)


@contextmanager
def _taught(bench: Bench, kind: Kind) -> Iterator[Path]:
    """A model file, in a temporary folder."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.gestrel")
        bench.teach(bench.figures(GESTURES, kind, people=3, takes=1)).save(path)
        yield path


def _spot(model: Path, warm_up: Path, video: Path) -> list[float]:
    """CPU seconds and peak megabytes."""
    return json.loads(output_of([sys.executable, "-c", SPOT, model, warm_up, video]))


def _film(
    stem: Path, kind: Kind, drawn: tuple[int, int], stored: tuple[int, int] | None = None
) -> Path:
    performance = perform([*GESTURES, "drink"], seed=0, style=1)
    with VideoWriter(stem.with_suffix(SUFFIXES[kind])) as writer:
        for frame in render(performance, Scene.random(1), kind=kind, fps=FPS, size=drawn):
            writer.write(cv2.resize(frame.image, stored or drawn), frame.time)
    return writer.path


def _looped(clip: Path, seconds: float) -> Path:
    """The clip over and over. Its packets are copied, which costs almost nothing."""
    path = clip.with_stem(f"{seconds:.0f}-seconds")
    with av.open(clip) as source, av.open(path, "w") as target:
        original = source.streams.video[0]
        stream = target.add_stream_from_template(original)
        packets = [(bytes(p), p.is_keyframe) for p in source.demux(original) if p.size]
        for index in range(round(seconds * FPS)):
            data, is_keyframe = packets[index % len(packets)]
            packet = av.Packet(data)
            packet.stream, packet.is_keyframe = stream, is_keyframe
            packet.time_base, packet.duration = Fraction(1, FPS), 1
            packet.pts = packet.dts = index
            target.mux(packet)
    return path


CASES: dict[str, Case] = {"length": length, "size": size}
