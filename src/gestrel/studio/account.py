"""What the model saw in a movement: one plain sentence, and then the detail."""

from typing import Any

from gestrel.analysis.description import Ruler, describe, is_hand_seen, movers
from gestrel.analysis.differences import differences
from gestrel.core.track import Track
from gestrel.draw.entity_plots import block_plot
from gestrel.hands.clips import read_clip
from gestrel.hands.match import measure
from gestrel.model.model import Model
from gestrel.model.parts import Parts, parts_of, with_body
from gestrel.motion.changes import change_sequences
from gestrel.motion.entities import salience_entities
from gestrel.studio.watch import Moment

FAINT = 0.05
"""The confidence under which the nearest gesture is not worth naming."""


def account(moment: Moment, model: Model | None) -> dict[str, Any]:
    """The `sentence`, the movement in `words`, its `differences` and its entity `blocks`."""
    track, nearest = moment.track, moment.matches[0]
    parts, arms = parts_of(track), with_body(track)
    deed = _by_hand(track) if parts is Parts.HANDS else _by_arm(arms)
    unlike, blocks = None, None
    if Parts.ARMS in parts and is_hand_seen(arms):
        blocks = block_plot(change_sequences(arms), salience_entities(arms), Ruler.of(arms))
        if model and not nearest.accepted:
            examples = [with_body(e.track) for e in model.examples if e.label == nearest.label]
            either_hand = nearest.label in model.recipe.either_hand
            unlike = differences(arms, examples, either_hand=either_hand)
    return {
        "sentence": f"You {deed}. {_outcome(moment)}.",
        "words": describe(track),
        "differences": unlike or [],
        "blocks": blocks,
    }


def _by_hand(track: Track) -> str:
    reading = read_clip(track)
    segment = reading and (reading.pose or reading.movement)
    assert segment
    hand = measure(segment).hand
    who = "both hands" if hand == "both" else f"your {hand} hand"
    return f"held {who} in one shape" if segment.is_dwell else f"moved {who}{_lasting(track)}"


def _by_arm(track: Track) -> str:
    parts = [mover.name for mover in movers(track)] if len(track) > 1 else []
    hands = [part for part in parts if part != "body"]
    if len(hands) == 2 or "both hands" in hands:
        return f"moved both hands{_lasting(track)}"
    return f"moved your {parts[0]}{_lasting(track)}" if parts else "moved a little"


def _lasting(track: Track) -> str:
    return f" for {track.duration:.1f} seconds"


def _outcome(moment: Moment) -> str:
    nearest = moment.matches[0]
    if moment.event:
        return f"That counted as “{nearest.label}”"
    if nearest.accepted:
        return f"That was like “{nearest.label}”, but did not stand out enough to count"
    if nearest.confidence < FAINT:
        return "That was like none of your gestures, so it was passed over"
    return f"That was a little like “{nearest.label}”, but not enough to count"
