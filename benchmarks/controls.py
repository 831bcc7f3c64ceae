"""How steady and how prompt the continuous values are, on real hands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.bench import Bench
from benchmarks.clips import Clip
from benchmarks.findings import COUNT, RATIO, Figure, Findings
from gestrel.controls import HandReader
from gestrel.controls.gauge import Gauge
from gestrel.core.hand import SIDES
from gestrel.core.observation import Observation
from gestrel.model.following import hand_tracker

SETS = ("desk", "hand-commands")
NAMES = ("x", "y", "pinch")
STILL_SECONDS = 0.6
STILL_RADIUS = 0.1
"""Palm lengths, about a centimetre. A hand is still while no raw landmark strays further."""
MOVING_SPEED = 0.2
"""Of the range, a second."""
DELAYS = np.arange(0, 0.2, 0.001)


@dataclass(frozen=True, slots=True)
class Run:
    """One hand through unbroken frames. `raw` and `smooth` have a column for each of `NAMES`."""

    times: np.ndarray
    landmarks: np.ndarray
    sizes: np.ndarray
    raw: np.ndarray
    smooth: np.ndarray


def control_jitter(bench: Bench) -> Findings:
    """The standard deviation of each value while a hand is still, as a share of its range."""
    for group, runs in _groups(bench):
        raw, smooth = np.concatenate([still_spreads(run) for run in runs], axis=1)
        yield Figure(f"{group}: still stretches", len(raw), COUNT)
        for column, name in enumerate(NAMES):
            inside = raw[:, column] > 0  # a value at the end of its range cannot jitter
            for average in (np.mean, np.median):
                before, after = average(raw[inside, column]), average(smooth[inside, column])
                title = f"{group}: {name}, {average.__name__}"
                yield Figure(title, after, "{:.2%}", most=0.003)
                yield Figure(f"{title}, against raw", after / before, RATIO, most=1 / 3)


def control_lag(bench: Bench) -> Findings:
    """The delay at which the raw values best match the smoothed ones, while they move."""
    for group, runs in _groups(bench):
        for name, lag in zip(NAMES, lags(runs), strict=True):
            yield Figure(f"{group}: {name}", 1000 * lag, "{:.0f} ms", most=40)


def still_spreads(run: Run) -> np.ndarray:
    """(raw and smooth, stretches, NAMES), for every stretch of stillness, overlaps included."""
    length = round(STILL_SECONDS / np.median(np.diff(run.times))) + 1
    if len(run.times) < length:
        return np.empty((2, 0, len(NAMES)))
    points = sliding_window_view(run.landmarks, length, axis=0)
    strays = np.linalg.norm(points - points.mean(axis=-1, keepdims=True), axis=2).max(axis=(1, 2))
    is_still = strays < STILL_RADIUS * run.sizes[: len(strays)]
    values = sliding_window_view(np.stack([run.raw, run.smooth]), length, axis=1)
    return values[:, is_still].std(axis=-1)


def lags(runs: Sequence[Run]) -> np.ndarray:
    errors = np.zeros((len(DELAYS), len(NAMES)))
    for run in runs:
        is_moving = np.abs(np.gradient(run.raw, run.times, axis=0)) > MOVING_SPEED
        for column, moving in enumerate(is_moving.T):
            earlier = np.interp(run.times[moving] - DELAYS[:, None], run.times, run.raw[:, column])
            errors[:, column] += np.square(earlier - run.smooth[moving, column]).sum(axis=1)
    return DELAYS[errors.argmin(axis=0)]


def runs_of(frames: Iterable[Sequence[Observation]]) -> list[Run]:
    reader, gauges = HandReader(), {}
    rows: dict[tuple[int, int, int], list[tuple]] = {}
    for number, people in enumerate(frames):
        smooth = {(hand.person, hand.side): hand for hand in reader.read(people)}
        for seen, side, hand in ((s, n, h) for s in people for n, h in enumerate(s.hands) if h):
            began, last, gauge = gauges.get((seen.person, side), (None, None, None))
            if last != number - 1:
                began, gauge = number, gauge or Gauge(seen, side, hand.palm)
            gauges[seen.person, side] = began, number, gauge
            raw = np.clip([*gauge.read(seen, hand.palm)["place"].value, hand.pinch], 0, 1)
            values = [getattr(smooth[seen.person, SIDES[side]], name) for name in NAMES]
            row = seen.frame.time, hand.landmarks[:, :2], hand.size, raw, values
            rows.setdefault((seen.person, side, began), []).append(row)
    return [Run(*map(np.array, zip(*run, strict=True))) for run in rows.values() if len(run) > 2]


def _groups(bench: Bench) -> Iterator[tuple[str, list[Run]]]:
    """Each set, and apart from it the last of its people, who had no part in any choice."""
    for name in SETS:
        clips = bench.clips(name)
        people = sorted({str(clip.person) for clip in clips})
        last = [clip for clip in clips if len(people) > 1 and clip.person == people[-1]]
        yield name, [run for clip in clips if clip not in last for run in _tracked(clip)]
        if last:
            yield f"{name}, {people[-1]}", [run for clip in last for run in _tracked(clip)]


@cache
def _tracked(clip: Clip) -> list[Run]:
    return runs_of(map(hand_tracker(clip.kind).observe, clip.frames()))


CASES = {"control-jitter": control_jitter, "control-lag": control_lag}
