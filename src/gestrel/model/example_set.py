"""All that a model was shown with one kind of source. Whatever it knows is fitted from this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        return tuple(self.unpack())
