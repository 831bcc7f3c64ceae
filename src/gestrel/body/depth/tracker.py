"""Depth frames in, one followed person's body out."""

import math

import numpy as np

from gestrel.body.depth.anatomy import Dissection
from gestrel.body.depth.bust import HEAD_RISE, SHOULDER_WIDTH, Bust
from gestrel.body.depth.figure import figure
from gestrel.body.depth.fitting import Fit
from gestrel.body.depth.follow import SIDESTEP, Follower
from gestrel.body.depth.grid import Grid, pixel_of, project
from gestrel.body.depth.hands import Hands
from gestrel.body.depth.parts import Parts
from gestrel.body.depth.room import changed_share, flat_surfaces
from gestrel.body.depth.search import people
from gestrel.body.depth.view import View
from gestrel.body.tracker import Tracker
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region

OVERVIEW_COLUMNS = 48
"""Cells across the view of the whole room, which only has to show large surfaces."""
SURVEY_INTERVAL = 1.0
"""Seconds between looks at the room's planes, and for someone better while nobody moves."""
CUT_SHARE = 0.5
"""The share of the view that must change at once for a cut; a passer-by changes less."""
STIR_SHARE = 0.02
"""The share whose change has an empty room searched at once. Flickering edges change less."""
IDLE_INTERVAL = 0.12
"""Seconds between searches of an empty room in which nothing stirs."""
DISSECTION_INTERVAL = 0.19
"""Seconds between the outlines that correct the head and hands. Continuity carries them between."""
DISCORD = 0.04
"""Metres between the outline's head and the model's from which every frame is dissected."""
PATIENCE = 0.5
"""Seconds for which a person may go unseen and still be the same person afterwards."""

_HANDS = slice(Joint.LEFT_HAND, Joint.RIGHT_HAND + 1)
_NO_LEADS = np.full((2, 3), np.nan)


class DepthTracker(Tracker):
    """Finds a person in depth video and stays with them. Use one for each stream."""

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(region)
        self._person = 0
        self._follower: Follower | None = None
        self._hands, self._nod = Hands(), np.zeros(3)
        self._overview = np.empty((0, 0), np.float32)
        self._planes = np.empty((0, 9))
        self._seen = self._searched = self._surveyed = self._dissected = -np.inf
        self._last: Dissection | None = None

    @property
    def parts(self) -> Parts | None:
        """The last frame's outline, part by part; None if it had no body. Built on each access."""
        if self._last is None:
            return None
        seen = self._hands.confidence[:, None] >= SEEN
        hands = np.where(seen, self._hands.places, np.nan)
        return Parts.of(self._last.view, self._last.anatomy, hands)

    def observe(self, frame: Frame) -> list[Observation]:
        body = self._body(frame)
        seen = body and self.region.holds(frame, *body.neck[:2])
        return [Observation(body.person, frame, body)] if body and seen else []

    def _body(self, frame: Frame) -> Body | None:
        """The body in the stream's next frame, or None if nobody is there."""
        self._last = None
        overview = Grid.thinned(frame, OVERVIEW_COLUMNS)
        follower = self._follow(frame, overview)
        if follower is None:
            return None
        bust, grid = follower.bust, follower.grid
        if frame.time >= self._surveyed + SURVEY_INTERVAL:
            self._planes, self._surveyed = flat_surfaces(overview, bust), frame.time
        person = figure(grid, follower.fit.bust, self._planes)
        view = View.of(grid, person, bust, frame.image.shape)
        if view is None:
            return None
        dissection = self._last = Dissection(view, self._nod)
        leads = _NO_LEADS
        if self._needs_outline(frame.time):
            self._dissected = frame.time
            self._nod, leads = dissection.anatomy.nod, dissection.anatomy.leading_points
        head = view.bust.at(0.0, -HEAD_RISE) + self._nod
        self._hands.update(frame.time, view, head, leads)

        joints, confidence = np.full((len(Joint), 3), np.nan), np.zeros(len(Joint))
        joints[Joint.HEAD], confidence[Joint.HEAD] = head, follower.fit.head_confidence
        joints[_HANDS], confidence[_HANDS] = self._hands.places, self._hands.confidence
        return Body(
            person=self._person,
            neck=np.array(pixel_of(frame.intrinsics, bust.neck)),
            shoulder_width=float(SHOULDER_WIDTH * bust.size * frame.intrinsics.fx / bust.neck[2]),
            joints=project(frame.intrinsics, joints * view.scale),
            confidence=confidence,
            silhouette=grid.cut_out(frame.image, person),
            partition_points=dissection.partition_points,
        )

    def _needs_outline(self, time: float) -> bool:
        is_recent = 0 <= time - self._dissected < DISSECTION_INTERVAL
        return not is_recent or math.hypot(self._nod[0], self._nod[1]) > DISCORD

    def _follow(self, frame: Frame, overview: Grid) -> Follower | None:
        """The follower, moved on to this frame or started afresh; None while nobody is seen."""
        change, self._overview = changed_share(self._overview, overview.depth), overview.depth
        if change > CUT_SHARE:
            self._follower = None
        if self._follower is not None and not self._follower.advance(frame):
            if frame.time - self._seen <= PATIENCE:
                return None
            self._follower = None
        waited = frame.time - self._searched
        if self._follower is None:
            due = change > STIR_SHARE or waited >= IDLE_INTERVAL
        else:
            due = not self._follower.has_moved and waited >= SURVEY_INTERVAL
        if due:
            self._search(frame)
        self._seen = frame.time
        return self._follower

    def _search(self, frame: Frame) -> None:
        """Start on the most prominent person, unless whoever is being followed is as good."""
        self._searched = frame.time
        found = max(people(frame), key=lambda fit: _prominence(fit.quality, fit.bust), default=None)
        if found is None or (self._follower is not None and not _displaces(found, self._follower)):
            return
        self._follower = Follower(frame, found)
        self._person += 1
        self._hands, self._nod = Hands(), np.zeros(3)
        self._surveyed = self._dissected = -np.inf


def _prominence(quality: float, bust: Bust) -> float:
    """Of two equally clear people, the nearer one is the performer."""
    return quality - 0.15 * float(bust.neck[2])


def _displaces(found: Fit, follower: Follower) -> bool:
    """Whether to leave a figure that has never moved, and may be a coat on a stand."""
    elsewhere = np.linalg.norm(found.bust.neck - follower.bust.neck) > SIDESTEP
    nearer = _prominence(found.quality, found.bust) > _prominence(
        follower.best_quality, follower.bust
    )
    return bool(elsewhere and nearer and found.quality > follower.best_quality)
