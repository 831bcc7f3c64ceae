"""The methods `hmm`, `mrf`, `crf` and `hcrf`: a model picks the gesture, and its match is judged.

No model's own score can reject a movement. A likelihood per entity misses that half of a gesture
is absent, and a posterior is 1 for anything when there is one gesture. So each score also falls
with the distance to the gesture's nearest example, in a way that never changes the model's pick.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from types import ModuleType
from typing import ClassVar

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.methods.graphical import crf, hcrf, hmm, mrf
from gestrel.methods.graphical.observation import FEATURES, Observation, observe
from gestrel.methods.pgse.settings import check_range
from gestrel.methods.pgse.svm import chi_squared
from gestrel.methods.pgse.weighting import element_count
from gestrel.methods.protocol import NO_GESTURE, Arrays
from gestrel.motion.channel import Channel
from gestrel.motion.dynamics import DYNAMICS
from gestrel.motion.entities import ZONES
from gestrel.motion.histogram import KINDS

STILL = -100.0
"""The score of a segment without a stroke. Gestures score about −20, and others about −40."""
STRANGENESS = 2.0
"""The weight of a χ² distance. With less, half of a gesture can score as well as the whole."""
DOUBT = 3.0
"""The weight of a log posterior beside the match. Weights from 1 to 3 spot about equally well."""

_RANGES = {"states": (1, 16), "zones": (1, 16), "penalty": (0.01, 1000.0)}
_MATCH = "match_"  # begins the names of the arrays with which a conditional model's pick is judged


@dataclass(frozen=True, slots=True, kw_only=True)
class _Graphical:
    """What the four share. A subclass's fields are keywords of its model's `fit`."""

    _model: ClassVar[ModuleType]

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            check_range(name, value, *_RANGES[name])

    @property
    def channels(self) -> tuple[Channel, ...]:
        return (DYNAMICS,)

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        settings = {"zones": ZONES, **asdict(self)}
        seen = [observe(segment, settings["zones"]) for segment in segments]
        options = {"types": KINDS, "seed": seed, **settings}
        return {
            **self._fit(seen, labels, options),
            "examples": np.array([one.histogram for one in seen])[labels != NO_GESTURE],
            "labels": labels[labels != NO_GESTURE],
        }

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        seen, count = observe(segment, int(learned["zones"])), learned["labels"].max() + 1
        if not seen.strokes:
            return np.full(count, STILL)
        nearest = np.full(count, np.inf)
        distances = chi_squared(seen.histogram[None], learned["examples"])[0]
        np.minimum.at(nearest, learned["labels"], STRANGENESS * distances)
        preference, match = self._judge(learned, seen, nearest)
        return preference + np.minimum(match, match[preference.argmax()])

    def check(self, learned: Arrays, gestures: int) -> None:
        forms = {"examples": f"real examples {element_count()}", "labels": "whole examples"}
        check_shapes(learned, forms)
        check_within(learned["labels"], 0, gestures - 1)
        check_within(learned["labels"].max(), gestures - 1)
        _check_graph(self._model, learned, gestures)
        if self._model in (crf, hcrf):
            _check_graph(mrf, _matching_field(learned), gestures)

    def _fit(self, seen: list[Observation], labels: np.ndarray, options: Mapping) -> Arrays:
        return _fit_gestures(self._model, seen, labels, options)

    def _judge(
        self, learned: Arrays, seen: Observation, nearest: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The model's own score for each gesture, and what that lacks to be absolute."""
        return self._model.score(learned, [seen.strokes])[0], -nearest


@dataclass(frozen=True, slots=True, kw_only=True)
class _Conditional(_Graphical):
    """Learns "no gesture" as one more class, and takes its likelihoods from a Markov field."""

    def _fit(self, seen: list[Observation], labels: np.ndarray, options: Mapping) -> Arrays:
        classes = np.where(labels == NO_GESTURE, labels.max() + 1, labels)
        shared = {name: options[name] for name in ("types", "zones", "seed")}
        field = _fit_gestures(mrf, seen, labels, shared)
        return {
            **self._model.fit([one.strokes for one in seen], classes, **options),
            **{_MATCH + name: array for name, array in field.items()},
        }

    def _judge(
        self, learned: Arrays, seen: Observation, nearest: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        log_posterior = self._model.score(learned, [seen.strokes])[0, : len(nearest)]
        return DOUBT * log_posterior, mrf.score(_matching_field(learned), [seen.strokes])[
            0
        ] - nearest


def _matching_field(learned: Arrays) -> Arrays:
    return {n.removeprefix(_MATCH): a for n, a in learned.items() if n.startswith(_MATCH)}


def _check_graph(model: ModuleType, learned: Arrays, gestures: int) -> None:
    check_shapes(learned, {"zones": "whole", "scales": f"real 2 {KINDS} {FEATURES}"})
    check_within(learned["zones"], *_RANGES["zones"])
    zones, is_conditional = int(learned["zones"]), model in (crf, hcrf)
    rows = KINDS * (1 + zones * is_conditional)
    links = 2 * zones if model in (mrf, crf) else 2
    models, states = ("1", "classes") if model is crf else ("classes", "states")
    forms = {
        "weights": f"real {rows} {1 + 2 * FEATURES} {models} {states}",
        "pairwise": f"real {links} {models} {states} {states}",
    }
    sizes = check_shapes(learned, forms)
    check_within(min(sizes.values()), 1)
    check_within(sizes["classes"], gestures, gestures + is_conditional)
    check_within(learned["pairwise"], -700, 700)  # they are exponentiated


def _fit_gestures(
    model: ModuleType, seen: list[Observation], labels: np.ndarray, options: Mapping
) -> Arrays:
    """Fit a generative model, which has no use for counter-examples."""
    shown = np.flatnonzero(labels != NO_GESTURE)
    return model.fit([seen[index].strokes for index in shown], labels[shown], **options)


@dataclass(frozen=True, slots=True, kw_only=True)
class Hmm(_Graphical):
    """A hidden Markov model with `states` states for each gesture."""

    name: ClassVar[str] = "hmm"
    _model: ClassVar[ModuleType] = hmm

    states: int = hmm.STATES


@dataclass(frozen=True, slots=True, kw_only=True)
class Mrf(_Graphical):
    """A Markov random field for each gesture, with `zones` cliques and `states` states."""

    name: ClassVar[str] = "mrf"
    _model: ClassVar[ModuleType] = mrf

    states: int = mrf.STATES
    zones: int = ZONES


@dataclass(frozen=True, slots=True, kw_only=True)
class Crf(_Conditional):
    """A conditional random field with `zones` cliques. `penalty` keeps its weights small."""

    name: ClassVar[str] = "crf"
    _model: ClassVar[ModuleType] = crf

    zones: int = ZONES
    penalty: float = crf.PENALTY


@dataclass(frozen=True, slots=True, kw_only=True)
class Hcrf(_Conditional):
    """A hidden conditional random field with `states` states for each gesture."""

    name: ClassVar[str] = "hcrf"
    _model: ClassVar[ModuleType] = hcrf

    states: int = hcrf.STATES
    zones: int = ZONES
    penalty: float = hcrf.PENALTY
