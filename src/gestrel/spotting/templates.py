"""A few examples of each gesture as descriptors, laid end to end for matching inside a stream."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.motion.descriptors import TICK, WIDTH, Describer
from gestrel.motion.phases import has_stroke, stroke
from gestrel.spotting.cycles import folded

PER_GESTURE = 4
"""Matching only proposes, so a few unlike examples serve, and its cost stays flat."""


@dataclass(frozen=True, slots=True)
class Templates:
    """Each field has one row for each descriptor.

    Attributes:
        vectors: The descriptors themselves.
        places: Its position within its template.
        to_retraction, to_end: How many descriptors of the template follow it until then.
        opens: A match may begin here: anywhere up to the start of the stroke.
        closes: The stroke ends here.
        pauses: The longest stillness, in seconds, that the example made about here.
    """

    vectors: np.ndarray
    places: np.ndarray
    to_retraction: np.ndarray
    to_end: np.ndarray
    opens: np.ndarray
    closes: np.ndarray
    pauses: np.ndarray

    def check(self) -> None:
        """Raise ValueError unless the arrays fit each other."""
        forms = {
            "vectors": f"real rows {WIDTH}",
            **dict.fromkeys(("places", "to_retraction", "to_end"), "whole rows"),
            **dict.fromkeys(("opens", "closes"), "bool rows"),
            "pauses": "real rows",
        }
        check_shapes({name: getattr(self, name) for name in forms}, forms)
        check_within(self.places, 0, np.arange(len(self.places)))


def templates_of(groups: Sequence[Sequence[Track]]) -> Templates:
    """From the examples of each gesture."""
    rows = [t for own in groups for t in _representatives([_template(folded(e)) for e in own])]
    return Templates(*(np.concatenate([getattr(t, n) for t in rows]) for n in Templates.__slots__))


def _template(example: Track) -> Templates:
    describer = Describer()
    descriptors = [g for sample in example.samples() for g in describer.update(sample)]
    times, places = np.array([g.time for g in descriptors]), np.arange(len(descriptors))
    start, end = stroke(example)
    to_retraction = (times <= end).sum() - 1 - places
    stillness = np.pad(np.diff(times) - TICK, (2, 3))
    return Templates(
        vectors=np.array([g.vector for g in descriptors], np.float32).reshape(-1, WIDTH),
        places=places,
        to_retraction=to_retraction,
        to_end=places[::-1],
        opens=places <= (times <= start).sum(),
        closes=(to_retraction == 0) & has_stroke(example),
        pauses=np.array([stillness[place : place + 5].max() for place in places]),
    )


def _representatives(templates: list[Templates]) -> list[Templates]:
    """Chosen one by one, so that every template left out is near a chosen one."""
    if len(templates) <= PER_GESTURE:
        return templates
    gists = np.array([t.vectors.sum(axis=0) / max(len(t.vectors), 1) for t in templates])
    distances = np.linalg.norm(gists[:, None] - gists, axis=-1)
    chosen: list[int] = []
    nearest = np.full(len(gists), np.inf)
    for _ in range(PER_GESTURE):
        chosen.append(int(np.minimum(distances, nearest).sum(axis=1).argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    return [templates[i] for i in chosen]
