"""Frames in, releases out.

The game finds each forward stroke, and asks the model whether it was a throw. A spotter's event
would wait for the arm to come down, which is a second too late and which players often leave out.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from gestrel import Model
from gestrel.core.errors import ModelError, SourceError
from gestrel.core.frame import VIDEO_KINDS, Frame, Kind
from gestrel.core.observation import BodyObservation, Observation
from gestrel.core.track import Track
from gestrel.darts.calibration import Calibration
from gestrel.darts.crest import estimate_release, last_fall
from gestrel.darts.player import MEMORY, Player
from gestrel.darts.reach import reach_of
from gestrel.darts.release import Release, find_release
from gestrel.darts.stroke import fit_stroke
from gestrel.darts.umpire import finished_throw, last_attempt, was_aimed
from gestrel.model.parts import Parts
from gestrel.parallel.one_core import one_core

GESTURE = "throw"
MIN_CONFIDENCE = {Kind.DEPTH: 0.5, Kind.COLOUR: 1 / 3}
"""For a throw that is the best match: the model's own threshold, or half of those odds from a
webcam, which sees a throw end on."""
MIN_CONFIDENCE_AFTER_AIM = 0.1
"""Someone who took aim is almost surely throwing, even if another gesture matches better."""
LEAD_INS = (0.1, 0.5, 1.0, 1.6)
"""Seconds before the stroke from which the model is shown it: with the wind-up or without."""
LOOK_EVERY = 0.09
"""Seconds."""
PATIENCE = 1.0
"""Seconds after a stroke for which the model is asked again, as it sees more of the gesture."""
RELOAD = 0.5
"""Seconds from one release to the next stroke. Nobody throws again sooner."""


@dataclass(frozen=True, slots=True)
class Refusal:
    """A stroke that was not taken for a throw."""

    person: int


class Thrower:
    """Watches one stream for throws. `calibration` may be replaced at any time."""

    def __init__(self, model: Model, kind: Kind, calibration: Calibration) -> None:
        if GESTURE not in model.labels:
            remedy = f"Teach it a gesture named {GESTURE}, or leave out --model"
            raise ModelError("The model", f"knows only {', '.join(model.labels)}", remedy)
        if model.recipe.reference is not None:
            raise ModelError("The model", "finds no hands", "Train it without --reference")
        if kind not in VIDEO_KINDS:
            raise SourceError("The source", f"is {kind}", "Darts needs a webcam or a depth camera")
        self.calibration, self._model, self._kind = calibration, model, kind
        self._sampler = model.sampler(kind, parts=Parts.ARMS)
        self._players: dict[int, Player] = {}
        self._looked = -math.inf

    @property
    def people(self) -> list[Observation]:
        """Everyone in the latest frame, the nearest first."""
        return self._sampler.observations

    @property
    def head(self) -> np.ndarray | None:
        """Of whoever in view last had a hand up: metres right, down and away from the camera."""
        players = filter(None, (self._players.get(seen.person) for seen in self.people))
        player = max(players, key=lambda player: player.raised, default=None)
        return player.head if player else None

    def push(self, frame: Frame) -> Release | Refusal | None:
        """Take the next frame, and return what it decides about a stroke, if anything."""
        players, now = self._players, frame.time
        with one_core():
            is_aiming = any(player.raised == player.seen for player in players.values())
            samples = self._sampler.sample(frame, always_track=is_aiming)
            for seen in self._sampler.observations:
                if seen.body and seen.frame is frame:
                    players.setdefault(seen.person, Player()).observe(cast("BodyObservation", seen))
            for sample in samples:
                if sample.person in players:
                    players[sample.person].keep(sample)
            self._players = {who: p for who, p in players.items() if now - p.seen <= MEMORY}
            release = self._look(now) if now - self._looked >= LOOK_EVERY else None
        return release or self._refusal(now)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Release]:
        """Yield each throw in a whole stream, as soon as it is decided."""
        yield from (found for found in map(self.push, frames) if isinstance(found, Release))
        with one_core():
            last = self._look(self._looked, ended=True)
        if last:
            yield last

    def _look(self, now: float, *, ended: bool = False) -> Release | None:
        for person, player in self._players.items():
            if now - player.raised > 2 * PATIENCE:
                continue
            self._looked = now
            if release := self._release(player, now, ended):
                bystanders = tuple(seen.person for seen in self.people if seen.person != person)
                return replace(release, person=person, bystanders=bystanders)
        return None

    def _refusal(self, now: float) -> Refusal | None:
        for person, player in self._players.items():
            if player.undecided is not None and now - player.undecided > PATIENCE:
                player.undecided, player.refused = None, now
                return Refusal(person)
        return None

    def _release(self, player: Player, now: float, ended: bool) -> Release | None:
        in_depth = self._kind is Kind.DEPTH
        for side in (0, 1):
            reach = reach_of(player.moments, side, player.lens, self.calibration)
            if reach is None:
                continue
            waited = math.inf if ended else now - reach.times[-1]
            stroke = finished_throw(reach, waited) if in_depth else last_fall(reach)
            attempt = stroke or (last_attempt(reach) if in_depth else None)
            if attempt is None:
                continue
            start, end = reach.times[attempt][[0, -1]]
            if start < player.released + RELOAD or now - end > PATIENCE:
                continue
            if start > player.refused:
                player.undecided = end
            if stroke and self._is_recognised(player, start, was_aimed(reach, start)):
                release = (
                    find_release(reach, fit_stroke(reach, stroke))
                    if in_depth
                    else estimate_release(reach, stroke, side)
                )
                player.released = release.time
                if release.hand.reaches_wall:
                    player.undecided = None
                    return release
        return None

    def _is_recognised(self, player: Player, start: float, aimed: bool) -> bool:
        least = MIN_CONFIDENCE_AFTER_AIM if aimed else MIN_CONFIDENCE[self._kind]
        for lead_in in LEAD_INS:
            samples = [sample for sample in player.samples if sample.time >= start - lead_in]
            matches = self._model.matches(Track.of(samples), self._kind) if samples else []
            heard = matches if aimed else matches[:1]
            if any(m.label == GESTURE and m.confidence >= least for m in heard):
                return True
        return False
