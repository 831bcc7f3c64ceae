"""All that a model was shown with one kind of source. Whatever it knows is fitted from this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gestrel.core.span import OTHER
from gestrel.model.examples import Example


@dataclass(frozen=True, eq=False)
class ExampleSet:
    """Examples, which stay packed until they are needed: spotting needs only what was fitted.

    Attributes:
        labels: The gestures that they show, sorted.
        unpack: Gives the examples.
        packed: The bytes that a model file held them in, if they come from one.
        shifts: Gaps added to the learned thresholds of some gestures, as `builtin` needs.
        variant_shift: The same, for the held and partial forms of all of them.
    """

    labels: tuple[str, ...]
    unpack: Callable[[], Iterable[Example]] = field(repr=False)
    packed: bytes | None = field(default=None, repr=False)
    shifts: Mapping[str, float] = field(default_factory=dict)
    variant_shift: float = 0.0

    @classmethod
    def of(cls, examples: Sequence[Example], like: "ExampleSet | None" = None) -> "ExampleSet":
        """These examples, with the shifts of another set."""
        labels = tuple(sorted({example.label for example in examples} - {OTHER}))
        shifts = (like.shifts, like.variant_shift) if like else ()
        return cls(labels, list(examples).copy, None, *shifts)

    def adding(self, examples: Sequence[Example]) -> "ExampleSet":
        """With these too. One that is taught again replaces its earlier self, whatever its label.

        A copy would match its twin exactly when held out, and make the thresholds too strict.
        """
        kept = [old for old in self.examples if not any(_are_twins(old, new) for new in examples)]
        return ExampleSet.of([*kept, *examples], self)

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return tuple(self.unpack())


def _are_twins(one: Example, other: Example) -> bool:
    first, second = one.track, other.track
    return np.array_equal(first.times, second.times) and all(
        np.array_equal(first[name], second[name], equal_nan=True)
        for name in first.channels.keys() & second.channels.keys()
    )
