"""Every channel, by name."""

from collections.abc import Iterable

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.cloud import CLOUD
from gestrel.motion.dynamics import DYNAMICS
from gestrel.motion.field import FIELD
from gestrel.motion.fingers import FINGERS
from gestrel.motion.hands import HANDS
from gestrel.motion.paths import CONFIDENCE, JOINTS, SIZE, TRAVEL

BASIC = (JOINTS, CONFIDENCE, TRAVEL, SIZE, FIELD)
"""What spotting and an event's measures need, whatever the method."""

CHANNELS = {channel.name: channel for channel in (*BASIC, CLOUD, DYNAMICS, FINGERS, HANDS)}


def completed(track: Track, names: Iterable[str]) -> Track:
    """The track with these channels too. Those that were never measured are blank."""
    blanks = {name: CHANNELS[name].blank for name in names if name not in track.channels}
    if not blanks:
        return track
    added = {name: np.repeat(blank[None], len(track), axis=0) for name, blank in blanks.items()}
    return Track(track.times, {**track.channels, **added})
