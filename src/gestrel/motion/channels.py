"""Every channel, by name."""

from gestrel.motion.cloud import CLOUD
from gestrel.motion.dynamics import DYNAMICS
from gestrel.motion.field import FIELD
from gestrel.motion.fingers import FINGERS
from gestrel.motion.hands import HANDS
from gestrel.motion.paths import CONFIDENCE, JOINTS, SIZE, TRAVEL

BASIC = (JOINTS, CONFIDENCE, TRAVEL, SIZE, FIELD)
"""What spotting and an event's measures need, whatever the method."""

CHANNELS = {channel.name: channel for channel in (*BASIC, CLOUD, DYNAMICS, FINGERS, HANDS)}
