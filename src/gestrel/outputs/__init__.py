"""Events out: to files, keys, networks and commands.

actions = load_actions("actions.toml", model.labels)
with Dispatcher(actions) as dispatcher:
    for event in model.spot("camera:0"):
        dispatcher.dispatch(event)
"""

from gestrel.outputs.actions import Action, Actions, Arming, Control
from gestrel.outputs.actions_file import check_actions, load_actions, read_actions
from gestrel.outputs.dispatcher import FAILURES, Dispatcher, Report, try_action
from gestrel.outputs.files import EventFile
from gestrel.outputs.lanes import Outcome

__all__ = [
    "FAILURES",
    "Action",
    "Actions",
    "Arming",
    "Control",
    "Dispatcher",
    "EventFile",
    "Outcome",
    "Report",
    "check_actions",
    "load_actions",
    "read_actions",
    "try_action",
]
