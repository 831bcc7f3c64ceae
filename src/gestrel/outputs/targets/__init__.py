"""Where an action can go, by the name that it has in an actions file."""

from gestrel.outputs.targets.command import Command
from gestrel.outputs.targets.keys import Keys
from gestrel.outputs.targets.mqtt import Mqtt
from gestrel.outputs.targets.osc import Osc
from gestrel.outputs.targets.target import Target
from gestrel.outputs.targets.webhook import Webhook

TARGETS: dict[str, type[Target]] = {
    "keys": Keys,
    "osc": Osc,
    "mqtt": Mqtt,
    "webhook": Webhook,
    "command": Command,
}
