"""Where an action or a control can go, by the name that it has in an actions file."""

from gestrel.outputs.targets.command import Command
from gestrel.outputs.targets.keys import Keys, SteppedKeys
from gestrel.outputs.targets.midi import MidiController, MidiNote
from gestrel.outputs.targets.mouse import MousePointer, ScrollWheel
from gestrel.outputs.targets.mqtt import Mqtt, MqttLevel
from gestrel.outputs.targets.osc import Osc, OscLevel
from gestrel.outputs.targets.target import ControlTarget, Target
from gestrel.outputs.targets.webhook import Webhook

TARGETS: dict[str, type[Target]] = {
    "keys": Keys,
    "osc": Osc,
    "mqtt": Mqtt,
    "midi": MidiNote,
    "webhook": Webhook,
    "command": Command,
}
CONTROL_TARGETS: dict[str, type[ControlTarget]] = {
    "osc": OscLevel,
    "mqtt": MqttLevel,
    "midi": MidiController,
    "keys": SteppedKeys,
    "scroll": ScrollWheel,
    "pointer": MousePointer,
}
