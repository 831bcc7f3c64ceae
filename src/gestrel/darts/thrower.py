"""Frames in, releases out.

The game finds each forward stroke, and asks the model whether it was a throw. A spotter's event
would wait for the arm to come down, which is a second too late and which players often leave out.
"""

import math
from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np

from gestrel import Model
from gestrel.core.body import Body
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
from gestrel.darts.umpire import finished_throw, was_aimed
from gestrel.parallel.one_core import one_core

GESTURE = "throw"
DOUBT = 0.5
"""The model's confidence that will do: its own threshold."""
DOUBT_AFTER_AIM = 0.1
"""Someone who took aim almost surely is, even if another gesture matches better."""
LEAD_INS = (0.1, 0.5, 1.0, 1.6)
"""Seconds before the stroke from which the model is shown it: with the wind-up or without."""
LOOK_EVERY = 0.09
"""Seconds."""
PATIENCE = 1.0
"""Seconds after a stroke for which the model is asked again, as it sees more of the gesture."""
RELOAD = 0.5
"""Seconds from one release to the next stroke. Nobody throws again sooner."""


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
        self._sampler = model.sampler(kind)
        self._players: dict[int, Player] = {}
        self._looked = -math.inf

    @property
    def body(self) -> Body | None:
        """Of those in the latest frame, whoever last had a hand up."""
        return seen.body if (seen := self._thrower) else None

    @property
    def head(self) -> np.ndarray | None:
        """Their head, in metres right, down and away from the camera."""
        return self._players[seen.person].head if (seen := self._thrower) else None

    def push(self, frame: Frame) -> Release | None:
        """Take the next frame, and return the throw that it decides, if any."""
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
            return self._look(now) if now - self._looked >= LOOK_EVERY else None

    def watch(self, frames: Iterable[Frame]) -> Iterator[Release]:
        """Yield each throw in a whole stream, as soon as it is decided."""
        yield from filter(None, map(self.push, frames))
        with one_core():
            last = self._look(self._looked, ended=True)
        if last:
            yield last

    @property
    def _thrower(self) -> Observation | None:
        known = [seen for seen in self._sampler.observations if seen.person in self._players]
        return max(known, key=lambda seen: self._players[seen.person].raised, default=None)

    def _look(self, now: float, *, ended: bool = False) -> Release | None:
        ready = [p for p in self._players.values() if now - p.raised <= 2 * PATIENCE]
        self._looked = now if ready else self._looked
        return next(filter(None, (self._release(player, now, ended) for player in ready)), None)

    def _release(self, player: Player, now: float, ended: bool) -> Release | None:
        in_depth = self._kind is Kind.DEPTH
        for side in (0, 1):
            reach = reach_of(player.moments, side, player.lens, self.calibration)
            if reach is None:
                continue
            waited = math.inf if ended else now - reach.times[-1]
            stroke = finished_throw(reach, waited) if in_depth else last_fall(reach)
            if stroke is None:
                continue
            start, end = reach.times[stroke][[0, -1]]
            if start < player.released + RELOAD or now - end > PATIENCE:
                continue
            aimed = was_aimed(reach, start)
            if any(self._is_recognised(player, start - lead_in, aimed) for lead_in in LEAD_INS):
                release = (
                    find_release(reach, fit_stroke(reach, stroke))
                    if in_depth
                    else estimate_release(reach, stroke, side)
                )
                player.released = release.time
                return release if release.hand.reaches_wall else None
        return None

    def _is_recognised(self, player: Player, start: float, aimed: bool) -> bool:
        samples = [sample for sample in player.samples if sample.time >= start]
        matches = self._model.matches(Track.of(samples), self._kind) if samples else []
        least, heard = (DOUBT_AFTER_AIM, matches) if aimed else (DOUBT, matches[:1])
        return any(m.label == GESTURE and m.confidence >= least for m in heard)
