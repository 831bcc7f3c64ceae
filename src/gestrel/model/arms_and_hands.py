"""One answer from the arm recogniser and the hand recogniser, of which a model has one or both."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.hands.clips import read_clip
from gestrel.hands.match import HandMatch
from gestrel.hands.recogniser import HandRecogniser
from gestrel.hands.watcher import HandWatcher
from gestrel.model.parts import Parts, arm_movement, has_body, parts_of, with_body
from gestrel.model.precedence import Precedence, pose_explains
from gestrel.model.presenting import presented
from gestrel.model.restlessness import Restlessness
from gestrel.motion.hands import HANDS, are_seen
from gestrel.motion.paths import JOINTS
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.spotting.holds import ArmHolds
from gestrel.spotting.match import Match
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.stream import Found
from gestrel.spotting.watcher import Watcher

Ranking = list[tuple[int, float]]


@dataclass(frozen=True, slots=True)
class ArmsAndHands:
    """The hand recogniser numbers all gestures, the arm recogniser's first."""

    arms: Recogniser | None
    hands: HandRecogniser | None

    @property
    def parts(self) -> Parts:
        return Parts(
            (Parts.ARMS.value if self.arms else 0) | (Parts.HANDS.value if self.hands else 0)
        )

    def rank(self, segment: Track, *, bar: float = 0.0, is_clip: bool = False) -> Ranking:
        """Gestures with their margins, best first. A clip may have stillness at either end."""
        shown = _with_presented(segment) if self.hands else segment
        by_hand = self.hands.rank(shown) if self.hands else []
        moving = self.arms and (arm_movement(segment) if is_clip else with_body(segment))
        if not (self.arms and moving and len(moving) > 1):
            return by_hand
        rankings = [self.arms.rank(moving, bar=bar), by_hand]
        is_pose = self.hands and by_hand and self.hands.is_pose[by_hand[0][0]]
        is_shown = is_pose and pose_explains(_longest_dwell(shown), moving.duration)
        if is_shown or (by_hand and Parts.HANDS in parts_of(segment)):
            rankings.reverse()
        rankings.sort(key=lambda ranking: not ranking or ranking[0][1] < bar)
        margins: dict[int, float] = {}
        for gesture, margin in rankings[0] + rankings[1]:
            margins.setdefault(gesture, margin)
        return list(margins.items())

    def watch(self, bar: float) -> "_Watcher":
        return _Watcher(self, bar)


class _Watcher:
    """Gives each sample to both recognisers."""

    def __init__(self, recognisers: ArmsAndHands, bar: float) -> None:
        self._recogniser, self._bar = recognisers.arms, bar
        self._arms: Watcher | None = None
        self._hands = HandWatcher(recognisers.hands, bar=bar) if recognisers.hands else None
        self._body_seen, self._arm_holds = -math.inf, ArmHolds()
        self._precedence, self._restlessness = Precedence(), Restlessness()
        self._judged: list[Track | None] = [None, None]
        self.judged: Track | None = None

    @property
    def held(self) -> list[Found]:
        return [*(self._hands.held if self._hands else ()), *self._arm_holds.held]

    def update(self, sample: Sample) -> list[Found]:
        by_hand = self._watch_hands(self._hands, sample) if self._hands else []
        by_arm = []
        if self._recogniser and (
            HANDS.name not in sample.values or has_body(sample.values[JOINTS.name])
        ):
            self._arms = self._arms or Watcher(self._recogniser, sample, bar=self._bar)
            by_arm, self._body_seen = self._arms.update(sample), sample.time
        elif self._arms and sample.time - self._body_seen > LONGEST_INTERVAL:
            by_arm, self._arms = self._arms.finish(ended=False), None
        self._arm_holds.update(sample, by_arm)
        self._note_judged()
        return self._choose(by_arm, by_hand)

    def wait(self, time: float) -> list[Found]:
        self._arm_holds.wait(time)
        return self._choose([], self._hands.wait(time)) if self._hands else []

    def finish(self, *, ended: bool) -> list[Found]:
        by_arm = self._arms.finish(ended=ended) if self._arms else []
        by_hand = self._hands.finish(ended=ended) if self._hands else []
        return self._choose(by_arm, by_hand) + self._precedence.choose([], [], arms_undecided=False)

    def _choose(self, by_arm: list[Match], by_hand: list[HandMatch]) -> list[Found]:
        if self._hands:  # a model of arm gestures has enough context of its own
            by_arm = [match for match in by_arm if self._restlessness.allows(match, self._bar)]
            by_hand = [match for match in by_hand if self._restlessness.allows(match, self._bar)]
        undecided = bool(self._arms and self._arms.is_undecided)
        return self._precedence.choose(by_arm, by_hand, arms_undecided=undecided)

    def _watch_hands(self, hands: HandWatcher, sample: Sample) -> list[HandMatch]:
        self._restlessness.note(sample)
        shown = presented(sample.values[HANDS.name], sample.values[JOINTS.name])
        matches = hands.update(replace(sample, values={**sample.values, HANDS.name: shown}))
        self._precedence.note(sample.time, are_seen(shown), hands.held)
        return matches

    def _note_judged(self) -> None:
        before = self._judged
        self._judged = [each.judged if each else None for each in (self._arms, self._hands)]
        for latest, earlier in zip(self._judged, before, strict=True):
            if latest is not earlier and latest:
                self.judged = latest


def _longest_dwell(track: Track) -> float:
    reading = read_clip(track)
    return max((d.end - d.start for d in reading.dwells), default=0.0) if reading else 0.0


def _with_presented(track: Track) -> Track:
    if HANDS.name not in track.channels:
        return track
    hands = np.array([*map(presented, track[HANDS.name], track[JOINTS.name])])
    return Track(track.times, {**track.channels, HANDS.name: hands})
