"""Depth frames in, everyone's bodies out."""

from itertools import count

import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.fitting import Fit
from gestrel.body.depth.follow import Follower
from gestrel.body.depth.grid import Grid, pixel_of
from gestrel.body.depth.parts import Parts
from gestrel.body.depth.person import Person
from gestrel.body.depth.room import flat_surfaces
from gestrel.body.depth.search import people
from gestrel.body.depth.stillness import changed_share, has_room_changed
from gestrel.body.tracker import MOST_PEOPLE, Tracker
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region

OVERVIEW_COLUMNS = 48
"""Cells across the view of the whole room, which only has to show large surfaces."""
SURVEY_INTERVAL = 1.0
"""Seconds between looks at the room's planes."""
CUT_SHARE = 0.5
"""The share of the view that must change at once for a cut; a passer-by changes less."""
STIR_SHARE = 0.02
"""The share whose change has an empty room searched at once. Flickering edges change less."""
SEARCH_INTERVAL = 0.12
"""Seconds between searches while someone is missing, or something moves in an empty room."""
VIGILANCE = 1.5
"""Seconds for which those go on after the last change, since noise can hide a figure."""
NEWCOMER_INTERVAL = 0.3
"""Seconds between searches while something moves that is nobody's: less than raising a hand."""
LONGEST_INTERVAL = 3.0
"""Seconds between searches otherwise, for someone who was missed."""
CLEAR_FIT = 0.86
"""The quality below which a figure that never moves may be a coat on a stand."""


class DepthTracker(Tracker):
    """Finds the people in depth video and stays with each. Use one for each stream."""

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(region)
        self._people: list[Person] = []
        self._observed: dict[int, Person] = {}
        self._numbers = count(1)
        self._overview = np.empty((0, 0), np.float32)
        self._planes = np.empty((0, 9))
        self._searched_view: Grid | None = None
        self._searched = self._stirred = self._surveyed = -np.inf

    @property
    def parts(self) -> Parts | None:
        """`parts_of` the nearest person, whose body `update` gives."""
        return self.parts_of(next(iter(self._observed), 0))

    def parts_of(self, person: int) -> Parts | None:
        """Their outline in the last frame, part by part; None if unseen. Built on each call."""
        return self._observed[person].parts if person in self._observed else None

    def observe(self, frame: Frame) -> list[Observation]:
        overview = Grid.thinned(frame, OVERVIEW_COLUMNS)
        change, self._overview = changed_share(self._overview, overview.depth), overview.depth
        if change > CUT_SHARE:
            self._people = []
        self._follow(frame)
        if self._is_search_due(frame.time, overview, change):
            self._searched, self._searched_view = frame.time, overview
            self._search(frame)
        self._keep_nearest(frame)
        self._survey(frame.time, overview)

        observations, self._observed = [], {}
        for person in self._people:
            if not (person.follower.is_seen and self._is_in_region(frame, person)):
                continue
            body = person.body(frame, self._planes, self._busts(but=person))
            if body and not self._may_be_furniture(person):
                person.number = person.number or next(self._numbers)
                observations.append(Observation(person.number, frame, body))
                self._observed[person.number] = person
        return observations

    def _busts(self, but: Person | None = None) -> list[Bust]:
        """Of those who are seen."""
        return [p.follower.bust for p in self._people if p.follower.is_seen and p is not but]

    def _may_be_furniture(self, person: Person) -> bool:
        """A doubtful figure is reported only once it moves, or for want of a clearer one."""
        if person.has_moved or person.clarity >= CLEAR_FIT:
            return False
        return any(p.follower.is_seen and p.clarity > person.clarity for p in self._people)

    def _follow(self, frame: Frame) -> None:
        for person in self._people:
            others = [other.follower for other in self._people if other is not person]
            person.follower.advance(frame, others)
        self._people = [person for person in self._people if not person.follower.is_gone]

    def _is_search_due(self, time: float, overview: Grid, change: float) -> bool:
        busts, waited = self._busts(), time - self._searched
        if self._searched_view is None or (not busts and change > STIR_SHARE):
            self._stirred = time
            return True
        if not 0 <= waited < LONGEST_INTERVAL:
            return True
        if len(busts) < len(self._people):
            return waited >= SEARCH_INTERVAL
        if waited < (NEWCOMER_INTERVAL if busts else SEARCH_INTERVAL):
            return False
        if has_room_changed(self._searched_view, overview, busts):
            self._stirred = time
        return time - self._stirred <= (0.0 if busts else VIGILANCE)

    def _search(self, frame: Frame) -> None:
        for found in people(frame, lambda bust: not any(map(bust.overlaps, self._busts()))):
            if missing := self._missing_near(found):
                missing.resume(frame, found)
            else:
                self._people.append(Person(Follower(frame, found)))
                self._surveyed = -np.inf

    def _missing_near(self, found: Fit) -> Follower | None:
        missing = (person.follower for person in self._people if not person.follower.is_seen)
        within_reach = (follower for follower in missing if follower.could_be(found.bust))
        return min(within_reach, key=lambda follower: follower.distance(found.bust), default=None)

    def _keep_nearest(self, frame: Frame) -> None:
        """Those outside the region are followed too while there is room, to be told apart."""
        self._people.sort(
            key=lambda p: (
                not (p.follower.is_seen and self._is_in_region(frame, p)),
                p.follower.bust.neck[2],
            )
        )
        del self._people[MOST_PEOPLE:]

    def _is_in_region(self, frame: Frame, person: Person) -> bool:
        x, y, _ = pixel_of(frame.intrinsics, person.follower.bust.neck)
        return self.region.holds(frame, x, y)

    def _survey(self, time: float, overview: Grid) -> None:
        if 0 <= time - self._surveyed < SURVEY_INTERVAL:
            return
        if any(p.follower.is_seen and not p.follower.is_resting for p in self._people):
            self._planes, self._surveyed = flat_surfaces(overview, self._busts()), time
