"""From colour frames to one person's body: search until someone is found, then follow them."""

from gestrel.body.colour.follower import Follower, Outcome
from gestrel.body.colour.search import Search
from gestrel.body.tracker import Tracker
from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region


class ColourTracker(Tracker):
    """Follows one person through one stream. Making one is cheap: the networks are shared."""

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(region)
        self._person = 0
        self._search: Search | None = None
        self._follower: Follower | None = None
        self._last: Frame | None = None

    def observe(self, frame: Frame) -> list[Observation]:
        body = self._body(frame)
        seen = body and self.region.holds(frame, *body.neck[:2])
        return [Observation(body.person, frame, body)] if body and seen else []

    def _body(self, frame: Frame) -> Body | None:
        """The followed person in the stream's next frame, or None if there is nobody.

        Raises:
            NetworkError: On first use, if the pose networks cannot be had.
        """
        last, self._last = self._last, frame
        if last and (frame.time < last.time or frame.image.shape != last.image.shape):
            self._search = self._follower = None
        if self._follower and (outcome := self._follower.follow(frame)) is not Outcome.FOLLOWED:
            hidden = self._follower.known if outcome is Outcome.LOST else None
            self._search, self._follower = Search(frame, hidden=hidden), None
        if self._follower is None:
            self._search = self._search or Search(frame)
            pose = self._search.look(frame)
            if pose is None:
                return None
            self._follower = Follower(frame, pose)
            self._person += 1
        return self._follower.body(frame, self._person)
