"""CPU time of Gestrel's stages and of what they are compared with."""

import json
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import av

from benchmarks.bench import CAMERAS, Bench
from benchmarks.clips import HERE, Clip
from benchmarks.findings import UnavailableError
from gestrel import Model
from gestrel.body import body_tracker

Work = Callable[[Clip], Iterable[object]]


def cpu_seconds(work: Callable[..., Iterable[object]], *arguments: object) -> float:
    start = time.process_time()
    deque(work(*arguments), maxlen=0)
    return time.process_time() - start


def race(clips: Sequence[Clip], *works: Work) -> list[float]:
    """Each work's milliseconds a frame, warm. They take turns, so a busy spell slows them all."""
    frames = sum(1 for clip in clips for _ in decode(clip.path))
    for work in works:
        cpu_seconds(work, clips[0])
    seconds = [[cpu_seconds(work, clip) for work in works] for clip in clips]
    return [1e3 * sum(column) / frames for column in zip(*seconds, strict=True)]


def decode(path: Path) -> Iterable[object]:
    """The file's pictures as arrays, by PyAV alone on one thread."""
    with av.open(path) as container:
        stream, reformatter = container.streams.video[0], av.video.reformatter.VideoReformatter()
        stream.thread_count = 1
        form = "gray16le" if stream.format.name.startswith("gray16") else "rgb24"
        for picture in container.decode(stream):
            yield reformatter.reformat(picture, format=form, threads=1).to_ndarray()


def decoding(clip: Clip) -> Iterable[object]:
    return decode(clip.path)


def tracking(clip: Clip) -> Iterable[object]:
    return map(body_tracker(clip.kind).update, clip.frames())


def spotting_with(model: Model, folder: str) -> Work:
    camera = asdict(CAMERAS[folder]) if folder in CAMERAS else {}
    return lambda clip: model.spot(clip.path, **camera)


def mediapipe(
    bench: Bench, clips: Sequence[Clip], *options: str, script: str = "mediapipe_pose.py"
) -> list[dict]:
    """What a script in `peers/` prints for each clip."""
    if not bench.peer:
        raise UnavailableError("needs --peer, a Python with mediapipe==0.10.14 and av")
    command = [bench.peer, HERE / "peers" / script, *options, *(c.path for c in clips)]
    return [json.loads(line) for line in output_of(command).splitlines()]


def output_of(command: Sequence[object]) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        raise UnavailableError(f"{command[0]} failed: {last_line}")
    return done.stdout
