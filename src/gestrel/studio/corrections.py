"""Finding, in the last seconds, the movement that a correction is about."""

from collections.abc import Sequence

from gestrel.core.errors import DataError
from gestrel.core.frame import Kind
from gestrel.core.track import Track
from gestrel.model.model import Model
from gestrel.studio.recent import Recent

Times = tuple[float, float]


def missed(
    recent: Recent, label: str, model: Model | None, kind: Kind, *, settled: Sequence[Times]
) -> Times:
    """The held movement that is most like `label`, apart from any at the `settled` times.

    The latest would not do: that is usually the walk to the mouse.
    """

    def likeness(movement: Track) -> float:
        matches = model.matches(movement, kind) if model else []
        return next((match.confidence for match in matches if match.label == label), 0.0)

    candidates = [m for m in recent.movements() if not overlaps(_times(m), settled)]
    if not candidates:
        remedy = "Do it again, rest for a moment, and then click"
        raise DataError("The last seconds", "hold no movement that was missed", remedy)
    return _times(max(reversed(candidates), key=likeness))


def overlaps(times: Times, others: Sequence[Times]) -> bool:
    return any(start < times[1] and times[0] < end for start, end in others)


def _times(track: Track) -> Times:
    return float(track.times[0]), float(track.times[-1])
