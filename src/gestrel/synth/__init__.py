"""A synthetic person who performs gestures before a colour or depth camera.

    performance = perform(["wave", "drink", "clap"], seed=1)
    for frame in render(performance, Scene.random(7), kind="depth"):
        ...

`seed` varies the take and `style` the person. `performance.spans` and `true_bodies` give the truth
about the frames, and `observe` gives the hands' landmarks without drawing any.
"""

from gestrel.synth.everyday import EVERYDAY
from gestrel.synth.idle_hands import IDLE_HANDS
from gestrel.synth.mocap import perform_bvh
from gestrel.synth.observing import observe
from gestrel.synth.performance import Performance, perform
from gestrel.synth.rendering import render, true_bodies
from gestrel.synth.scene import Build, Look, Scene
from gestrel.synth.vocabulary import GESTURES, HAND_GESTURES, POSES
from gestrel.synth.writing import write_gesture_folder, write_stream

__all__ = [
    "EVERYDAY",
    "GESTURES",
    "HAND_GESTURES",
    "IDLE_HANDS",
    "POSES",
    "Build",
    "Look",
    "Performance",
    "Scene",
    "observe",
    "perform",
    "perform_bvh",
    "render",
    "true_bodies",
    "write_gesture_folder",
    "write_stream",
]
