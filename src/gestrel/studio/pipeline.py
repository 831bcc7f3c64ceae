"""The spotter's two stages, held apart so that a new model does not make the tracker restart."""

from gestrel.controls import HandReader, State
from gestrel.core.event import Event
from gestrel.core.frame import Frame, Kind
from gestrel.core.observation import Observation
from gestrel.core.region import Region
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.motion.dynamics import DYNAMICS
from gestrel.studio.choices import Choices
from gestrel.studio.recent import Recent
from gestrel.studio.watch import Watch


class Pipeline:
    """Tracks all that training would, since any movement may become a take.

    Attributes:
        state: As `Spotter.state`.
    """

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self.recent = Recent()
        self.watch = Watch(kind, self.recent)
        self.state = State(0.0, None)
        self._track_within(Region())

    @property
    def observations(self) -> list[Observation]:
        return self._sampler.observations

    def follow(self, model: Model | None, choices: Choices) -> None:
        """Spot in this way from the next frame on. Without a model, only track."""
        if choices.region != self._region:
            self._track_within(choices.region)
            self.watch.follow(None, choices.people)  # a new tracker numbers people afresh
            self.recent.restart(sees_everyone=choices.region == Region())
        self.watch.follow(model, choices.people)

    def push(self, frame: Frame, *, controls: bool) -> list[Event]:
        """Take the next frame. With `controls`, the `state` has every hand's values too."""
        samples = self._sampler.sample(frame, always_track=controls)
        self.recent.add(frame, samples, self.observations)
        is_sampled = self._sampler.sampled_at == frame.time
        events = self.watch.update(frame.time, samples, sampled=is_sampled)
        hands = self._reader.read(self.observations) if controls else []
        height, width = frame.image.shape[:2]
        self.state = State(frame.time, (width, height), tuple(hands), tuple(self.watch.held))
        return events

    def _track_within(self, region: Region) -> None:
        self._region, self._reader = region, HandReader()
        self._sampler = Recipe().sampler(self._kind, region=region, extra=[DYNAMICS])
