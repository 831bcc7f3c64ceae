"""The hand tracker beside MediaPipe Hands: what each finds, its cost, and the peer's accuracy."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

import gestrel
from benchmarks.bench import Bench
from benchmarks.clips import Clip, recorded
from benchmarks.findings import MILLISECONDS, RATIO, Case, Figure, Findings
from benchmarks.peers.hand_classifiers import OF_MOVEMENTS, OF_POSES, SeenHands
from benchmarks.protocols import by_person
from benchmarks.timing import mediapipe, race, spotting_with
from gestrel.body.hands import HandTracker
from gestrel.core.hand import SIDES, Hand
from gestrel.core.span import OTHER
from gestrel.sources import CameraSettings, Recording

PEER = "mediapipe_hands.py"
SETS = ("hagrid", "hand-commands", "desk", "air-writing")
SAME_HAND = 1.0  # palm lengths: the mean gap between landmarks, up to which two are one hand
DRAWS = 20
STRIDE = 5  # clips; it reaches every person, and nearly every gesture

Split = tuple[Sequence[Clip], Sequence[Clip]]
"""The taught clips and the tested ones."""


def hand_landmarks(bench: Bench) -> Findings:
    """Frames with a hand, for the tracker and for MediaPipe, and how their hands agree."""
    for folder in SETS:
        clips = bench.clips(folder)
        ours = [hands for clip in clips for hands in _tracked(clip)]
        theirs = [hands for recording in _seen_by_peer(bench, clips) for hands in recording]
        yield Figure(f"{folder}: frames with a hand", np.mean([bool(hands) for hands in ours]))
        yield Figure(f"{folder}: the same for MediaPipe", np.mean([bool(h) for h in theirs]))
        frames = zip(ours, theirs, strict=True)
        matches = np.array([_match(hand, own) for own, hands in frames for hand in hands])
        is_found = matches[:, 0] < SAME_HAND
        gaps, same_side = matches[is_found].T
        yield Figure(f"{folder}: MediaPipe's hands found", is_found.mean())
        yield Figure(f"{folder}: on the same side", same_side.mean())
        yield Figure(f"{folder}: gap in palm lengths, median", np.median(gaps), "{:.3f}")
        yield Figure(f"{folder}: 90th percentile", np.percentile(gaps, 90), "{:.3f}")


def _tracked(clip: Clip) -> Iterator[list[tuple[str, Hand]]]:
    for everyone in map(HandTracker().observe, clip.frames()):
        pairs = (pair for seen in everyone for pair in zip(SIDES, seen.hands, strict=True))
        yield [(side, hand) for side, hand in pairs if hand]


def _match(theirs: dict, ours: Sequence[tuple[str, Hand]]) -> tuple[float, bool]:
    """The gap to the nearest of our hands, and whether that is on the same side."""
    # MediaPipe counts from a pixel's corner, and Gestrel from its centre.
    points = np.array(theirs["landmarks"])[:, :2] - 0.5
    matches = (
        (np.hypot(*(hand.landmarks[:, :2] - points).T).mean() / hand.size, side == theirs["side"])
        for side, hand in ours
    )
    return min(matches, default=(np.inf, False))


def peer_poses(bench: Bench) -> Findings:
    """MediaPipe Hands with simple classifiers, by the protocol of `poses`."""
    clips = _gestures(bench, "hagrid")
    for count in (1, 3):
        orders = (np.random.default_rng(seed).permutation(len(clips)) for seed in range(DRAWS))
        splits = [_first_of_each([clips[i] for i in order], count) for order in orders]
        yield from _peer_accuracy(bench, f"poses, {count} taught", splits, OF_POSES)


def peer_movements(bench: Bench) -> Findings:
    """MediaPipe Hands with nearest-neighbour DTW, by the protocols of the hand movement cases."""
    people = list(by_person(_gestures(bench, "hand-commands")))
    writing = _gestures(bench, "air-writing")
    protocols = {
        "hands-own": [_first_of_each(own) for own, _ in people],
        "hands-strangers": [(others, own) for own, others in people],
        "desk-own": [_first_of_each(_gestures(bench, "desk"))],
        "air-writing, 1 taught": [_first_of_each(writing)],
        "air-writing, 3 taught": [_first_of_each(writing, 3)],
    }
    for name, splits in protocols.items():
        yield from _peer_accuracy(bench, name, splits, OF_MOVEMENTS)


def _peer_accuracy(
    bench: Bench, name: str, splits: Sequence[Split], classifiers: dict[str, Callable]
) -> Findings:
    clips = list(dict.fromkeys(clip for split in splits for part in split for clip in part))
    seen = dict(zip(clips, _seen_by_peer(bench, clips), strict=True))
    for method, classify in classifiers.items():
        right = []
        for taught, tested in (split for split in splits if split[1]):
            answers = classify([(seen[c], c.label) for c in taught], [seen[c] for c in tested])
            right += [clip.label == said for clip, said in zip(tested, answers, strict=True)]
        yield Figure(f"{name}: {method}", np.mean(right) if right else None)


def _gestures(bench: Bench, folder: str) -> list[Clip]:
    return [clip for clip in bench.clips(folder) if clip.label != OTHER]


def _first_of_each(clips: Iterable[Clip], count: int = 1) -> Split:
    takes = defaultdict(list)
    for clip in clips:
        takes[clip.label].append(clip)
    taught = [clip for own in takes.values() for clip in own[:count]]
    return taught, [clip for own in takes.values() for clip in own[count:]]


def _seen_by_peer(bench: Bench, clips: Sequence[Clip]) -> list[SeenHands]:
    """MediaPipe's hands in each clip, kept in the bench's cache if it has one."""
    if bench.cache is None:
        return [result["hands"] for result in mediapipe(bench, clips, script=PEER)]
    bench.cache.mkdir(parents=True, exist_ok=True)
    files = {
        c: bench.cache / f"{hashlib.sha256(c.path.read_bytes()).hexdigest()}.json" for c in clips
    }
    if new := [clip for clip in clips if not files[clip].exists()]:
        for clip, result in zip(new, mediapipe(bench, new, script=PEER), strict=True):
            files[clip].write_text(json.dumps(result["hands"]))
    return [json.loads(files[clip].read_text()) for clip in clips]


def spot_hands(bench: Bench) -> Findings:
    """17 hand gestures from one take each; a fifth of the clips, beside MediaPipe Hands."""
    clips = bench.clips("hand-commands")
    taught, _ = _first_of_each(clips)
    model = gestrel.train({clip.label: [clip.path] for clip in taught})
    yield from _beside_peer(bench, model, "hand-commands", clips[::STRIDE])


def spot_builtin(bench: Bench) -> Findings:
    """All of `builtin` on a fifth of `talk`, beside MediaPipe's pose and hands."""
    files = sorted((bench.data / "talk").glob("*.mp4"))[::STRIDE][: 1 if bench.quick else None]
    clips = [recorded(Recording(file, None, (), "", ""), CameraSettings()) for file in files]
    yield from _beside_peer(bench, gestrel.load("builtin"), "talk", clips, "--with-pose")


def _beside_peer(
    bench: Bench, model: gestrel.Model, folder: str, clips: Sequence[Clip], *options: str
) -> Findings:
    results = mediapipe(bench, clips, *options, script=PEER)
    theirs = 1e3 * sum(r["cpu_seconds"] for r in results) / sum(r["frames"] for r in results)
    (ours,) = race(clips, spotting_with(model, folder))
    yield Figure("MediaPipe, a frame", theirs, MILLISECONDS)
    yield Figure("spot, a frame", ours, MILLISECONDS)
    yield Figure("faster by", theirs / ours, RATIO, least=4)


CASES: dict[str, Case] = {
    "hand-landmarks": hand_landmarks,
    "peer-poses": peer_poses,
    "peer-movements": peer_movements,
    "spot-hands": spot_hands,
    "spot-builtin": spot_builtin,
}
