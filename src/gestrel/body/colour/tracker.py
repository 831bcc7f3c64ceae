"""From colour frames to everyone's body: follow each person, and search for more."""

import math

import numpy as np

from gestrel.body.colour.backdrop import Backdrop
from gestrel.body.colour.follower import Follower, Outcome
from gestrel.body.colour.identities import Identities
from gestrel.body.colour.landmarks import Pose
from gestrel.body.colour.outline import Outline
from gestrel.body.colour.search import Search, confirm
from gestrel.body.colour.territory import Territory
from gestrel.body.tracker import MOST_PEOPLE, Tracker
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region
from gestrel.imaging.camera_motion import CameraMotion

FULL_RATE_PEOPLE = 2  # moving at once. More than these share the same number of network runs
OUTSIDER_PATIENCE = 3.0  # someone outside the region is followed only to tell their movement apart
BRUSHING = 2.0  # shoulder widths between necks, within which one person may hide part of another
CLEARANCE = 0.05  # shoulder widths from an outline: a corner further off is not on the person


class ColourTracker(Tracker):
    """Follows everyone through one stream. Making one is cheap: the networks are shared."""

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(region)
        self._identities = Identities()
        self._shot: _Shot | None = None

    def observe(self, frame: Frame) -> list[Observation]:
        """Raises `NetworkError` on first use, if the pose networks cannot be had."""
        if self._shot and self._shot.continues_with(frame):
            self._shot.advance(frame)
        else:
            self._identities.forget()
            self._shot = _Shot(frame, self.region, self._identities)
        return self._shot.observations()


class _Shot:
    """A run of frames of one size, with time going forwards."""

    def __init__(self, frame: Frame, region: Region, identities: Identities) -> None:
        self._frame, self._region, self._identities = frame, region, identities
        self._followers: list[Follower] = []
        self._search, self._backdrop = Search(frame), Backdrop(frame)
        self._camera = CameraMotion()
        self._admit(self._search.sweep(frame))
        self._camera.update(frame.image, frame.time, self._is_background)

    def continues_with(self, frame: Frame) -> bool:
        return frame.time >= self._frame.time and frame.image.shape == self._frame.image.shape

    def advance(self, frame: Frame) -> None:
        self._frame = frame
        # In an empty room too, or a swaying picture would keep the detector running.
        shift = self._camera.update(frame.image, frame.time, self._is_background)
        if shift.any():
            for follower in self._followers:
                follower.shift(shift)
        lost, cut = self._follow()
        for follower in lost:
            self._identities.hide(follower.person, follower.known, frame.time)
            self._look_again(follower.known)
        if cut:
            self._start_afresh(cut)
        self._find_newcomers()

    def observations(self) -> list[Observation]:
        frame, shift = self._frame, self._camera.shift
        seen = [
            Observation(each.person, frame, each.body(frame, self._territory(each), shift))
            for each in self._followers
        ]
        inside = [each for each in seen if self._region.holds(frame, *each.origin.tolist())]
        return sorted(inside, key=lambda each: -each.scale)

    def _follow(self) -> tuple[list[Follower], list[Follower]]:
        """Bring everyone up to date. Those who are lost, and those who met a cut, are taken out."""
        moving = sum(each.outline.is_moving and self._counts(each) for each in self._followers)
        shared = max(moving / FULL_RATE_PEOPLE, 1.0)
        ended: dict[Outcome, list[Follower]] = {outcome: [] for outcome in Outcome}
        for follower in self._followers:
            patience = shared if self._counts(follower) else OUTSIDER_PATIENCE
            outcome = follower.follow(self._frame, self._territory(follower), patience=patience)
            if outcome is Outcome.CUT and self._is_being_passed(follower):
                outcome = Outcome.LOST
            ended[outcome].append(follower)
        self._followers = ended[Outcome.FOLLOWED]
        if len(self._followers) > 1:
            ended[Outcome.LOST] += self._take_out_doubles()
        return ended[Outcome.LOST], ended[Outcome.CUT]

    def _is_being_passed(self, follower: Follower) -> bool:
        own = follower.outline
        return any(
            other.is_moving
            and math.dist(other.neck, own.neck) < BRUSHING * max(other.unit, own.unit)
            for other in self._outlines()
            if other is not own
        )

    def _take_out_doubles(self) -> list[Follower]:
        """Where two have come to follow one body, it belongs to whoever it resembles more."""
        doubles = []
        for follower in list(self._followers):
            rivals = [
                other
                for other in self._followers
                if other is not follower and other.outline.coincides_with(follower.outline)
            ]
            if any(follower.strangeness >= rival.strangeness for rival in rivals):
                self._followers.remove(follower)
                doubles.append(follower)
        return doubles

    def _start_afresh(self, cut: list[Follower]) -> None:
        """Whoever shows at once after a cut is new. If nobody does, it was an occlusion."""
        missing = [follower for follower in cut if not self._look_again(follower.known)]
        if missing and not self._admit(self._search.sweep(self._frame, self._outlines())):
            for follower in missing:
                self._identities.hide(follower.person, follower.known, self._frame.time)

    def _find_newcomers(self) -> None:
        frame = self._frame
        if stir := self._backdrop.watch(frame, self._outlines(), self._camera.shift):
            for hidden in self._identities.hidden(frame.time):
                if hidden.time < frame.time:
                    self._look_again(hidden.pose)
            eager = not self._followers or bool(self._identities.hidden(frame.time))
            newcomers = self._search.look(frame, stir, self._outlines(), eager=eager)
            self._admit(newcomers)
            for pose in newcomers:
                self._backdrop.explain(Outline.of(pose))

    def _look_again(self, last: Pose) -> bool:
        pose = confirm(self._frame.image, last.region, self._outlines())
        return self._admit([pose] if pose else [])

    def _admit(self, poses: list[Pose]) -> bool:
        """Follow these too, or the nearest of all if too many. True if any gets a new id."""
        issued = self._identities.issued
        for pose in poses:
            person = self._identities.identify(pose, self._frame.time)
            self._followers.append(Follower(person, self._frame, pose))
        if len(self._followers) > MOST_PEOPLE:
            self._followers.sort(key=lambda each: (not self._counts(each), -each.outline.unit))
            del self._followers[MOST_PEOPLE:]
        return self._identities.issued > issued

    def _counts(self, follower: Follower) -> bool:
        return self._region.holds(self._frame, *follower.outline.neck.tolist())

    def _outlines(self) -> list[Outline]:
        return [follower.outline for follower in self._followers]

    def _territory(self, follower: Follower) -> Territory:
        neighbours = [other.outline for other in self._followers if other is not follower]
        restless = self._backdrop.restless(shaken=self._camera.is_shaken)
        return Territory(follower.outline, neighbours, restless.holds if restless else None)

    def _is_background(self, pixels: np.ndarray) -> np.ndarray:
        clear = np.ones(len(pixels), bool)
        for outline in self._outlines():
            clear &= outline.distance(pixels) > CLEARANCE
        return clear
