"""One of the synthetic figure's hands, put wherever a test wants it."""

import functools
from dataclasses import dataclass, replace

import numpy as np

import gestrel
from gestrel import synth
from gestrel.controls import HandReader, State
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.hand import PALM, Hand
from gestrel.core.observation import Observation

FPS = 30
PALM_PIXELS = 60
PICTURE = np.broadcast_to(np.uint8(0), (480, 640, 3))
REACH = np.array([512, 384])


@functools.cache
def shape(pose):
    """Landmarks of a right hand, about its palm. The pose `ok` is a pinch."""
    performance = synth.perform(pose, seed=0, hand_up=True, margin=0, hold=0.3, returns=False)
    scene = replace(synth.Scene.random(0, lone_hand=True), noise=0)
    *_, seen = synth.observe(performance, scene, fps=10)
    hand = seen.hands[1]
    return (hand.landmarks - (*hand.landmarks[PALM, :2].mean(axis=0), 0)) * PALM_PIXELS / hand.size


@dataclass(frozen=True)
class Key:
    """By `time`, the hand has this pose and place. The picture's middle is 0.5, 0.5."""

    time: float
    pose: str
    x: float = 0.5
    y: float = 0.5

    def landmarks(self, side):
        palm = (320, 240) + (0.5 - np.array([self.x, self.y])) * REACH
        return shape(self.pose) * (1 if side == "right" else -1, 1, 1) + (*palm, 0)


def moving(*keys, side="right", noise=0.5, seed=0):
    """(frames, 21, 3) landmarks that glide from each (time, pose, x, y) to the next."""
    keys = [Key(*key) for key in keys]
    times = np.arange(0, keys[-1].time, 1 / FPS)
    weights = [np.interp(times, [key.time for key in keys], row) for row in np.eye(len(keys))]
    points = np.einsum("kt,kjc->tjc", weights, [key.landmarks(side) for key in keys])
    return points + np.random.default_rng(seed).normal(0, noise, points.shape)


def observed(right=(), left=(), person=1):
    """An observation for each frame, or None where neither hand has landmarks."""
    for number in range(max(len(left), len(right))):
        hands = tuple(
            Hand(own[number], 1.0) if number < len(own) and np.isfinite(own[number]).all() else None
            for own in (left, right)
        )
        frame = Frame(number / FPS, PICTURE, Intrinsics(600, 600, 320, 240))
        yield Observation(person, frame, None, hands) if any(hands) else None


@functools.cache
def pose_model():
    poses = ("fist", "ok", "palm", "thumb-up", "thumb-down")
    clips = {pose: [moving((0, pose), (1, pose), seed=seed) for seed in (1, 2)] for pose in poses}
    return gestrel.train(clips, fps=FPS)


def states_of(*people):
    """What a spotter would make of each person's observations, and of a second of nobody."""
    reader, people = HandReader(), [list(person) for person in people]
    for number in range(max(map(len, people)) + FPS):
        seen = [person[number] for person in people if number < len(person) and person[number]]
        yield State(number / FPS, (640, 480), tuple(reader.read(seen)))


def stroke(pose, at, start, end):
    """Form the pose, carry it up or down, and leave it. The palm slips with each change."""
    return [
        *((at, "palm", 0.5, start - 0.05), (at + 0.2, pose, 0.5, start)),
        *((at + 1.2, pose, 0.5, start), (at + 1.8, pose, 0.5, end), (at + 2.3, pose, 0.5, end)),
        *((at + 2.5, "palm", 0.5, end - 0.05), (at + 2.9, "palm", 0.5, end - 0.05)),
    ]
