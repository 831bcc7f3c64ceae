"""Making a take of a movement that the model got wrong."""

from collections import deque
from dataclasses import dataclass, replace

from gestrel.core.errors import DataError
from gestrel.core.frame import Frame, Kind
from gestrel.core.track import Track
from gestrel.hands.keyframes import PAUSE
from gestrel.model.model import Model
from gestrel.studio import sorts
from gestrel.studio.history import History
from gestrel.studio.interval import Interval
from gestrel.studio.movement import dwells
from gestrel.studio.pipeline import Pipeline
from gestrel.studio.recent import MARGIN
from gestrel.studio.search import candidates, likest
from gestrel.studio.watch import MOST_MOMENTS, Moment

PADDING_FRAMES = 5
"""On either side of a movement. Ten a second are enough for an unbroken track."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The pictures of one movement, and its track, which is timed from `when.start`."""

    id: int
    when: Interval
    frames: list[Frame]
    track: Track

    def part(self, start: float, end: float) -> "Excerpt":
        """Between two times of its track."""
        frames = [frame for frame in self.frames if start <= frame.time - self.when.start <= end]
        return replace(self, frames=frames, track=self.track.between(start, end))

    def padded(self) -> list[Frame]:
        """With its first and last pictures held. The real ones may show the next movement."""
        first, last = self.frames[0], self.frames[-1]
        pauses = [MARGIN * (row + 1) / PADDING_FRAMES for row in range(PADDING_FRAMES)]
        before = [replace(first, time=first.time - pause) for pause in reversed(pauses)]
        return [*before, *self.frames, *(replace(last, time=last.time + p) for p in pauses)]


class Corrections:
    """Finds movements, and knows which of them have been made into takes.

    The one that was last asked for is set aside, so that the user can take their time.
    """

    def __init__(self, kind: Kind, pipeline: Pipeline, history: History) -> None:
        self._kind, self._history = kind, history
        self._recent, self._watch = pipeline.recent, pipeline.watch
        self._aside: Excerpt | None = None
        self._made: deque[tuple[int, Interval]] = deque(maxlen=MOST_MOMENTS)

    def moment(self, number: int) -> Moment:
        for moment in self._watch.moments:
            if moment.id == number:
                return moment
        raise DataError("That movement", "has left the log", "Choose a later one")

    def excerpt(self, number: int) -> Excerpt:
        """A row of the log, or what `missed` found."""
        if (aside := self._aside) and aside.id == number:
            return aside
        return self._set_aside(number, self.moment(number).when)

    def missed(self, label: str, model: Model | None) -> Excerpt:
        """The held movement that is most like `label`, of those that were not spotted or saved."""
        settled = [*(m.when for m in self._watch.moments if m.event), *self.corrected()]
        if model and label in model.labels:
            open_ones = (
                when
                for person, track in self._recent.tracks(since=self._watch.paused)
                for when in candidates(track, person, label, model, self._kind)
                if not any(map(when.coincides, settled))
            )
            if found := likest(self._recent, open_ones, label, model, self._kind):
                return self._set_aside(next(self._watch.ids), found)
        remedy = "Choose its row in the log and click again, or do it once more"
        raise DataError("The last seconds", f"hold no missed movement like {label}", remedy)

    def example_of(self, label: str, number: int, model: Model | None) -> Excerpt:
        """All of a movement; but for a pose only its last dwell, without the way there."""
        whole = self.excerpt(number)
        if label not in sorts.poses(model, self._kind):
            return whole
        if not (held := dwells(whole.track, shortest=PAUSE)):  # a row ends early in its dwell
            raise DataError("That movement", "holds no pose", "Choose one with the hand held still")
        return whole.part(*max(held))

    def note(self, step: int, when: Interval) -> None:
        """A movement counts as corrected whenever this step of the history is in effect."""
        self._made.append((step, when))

    def corrected(self) -> list[Interval]:
        return [when for step, when in list(self._made) if self._history.is_done(step)]

    def _set_aside(self, number: int, when: Interval) -> Excerpt:
        frames = self._recent.frames(when.start, when.end, when.person)
        track = self._recent.track(when)
        if when.start < self._recent.start or not track:
            raise DataError("That movement", "is no longer held", "Do it again, and then click")
        self._aside = excerpt = Excerpt(number, when, frames, track)
        return excerpt
