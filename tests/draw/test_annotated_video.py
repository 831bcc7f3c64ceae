import numpy as np

from gestrel.core.body import Body, Joint
from gestrel.core.event import Event
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.observation import Observation
from gestrel.draw.annotated import Annotator
from gestrel.sources import VideoWriter, open_source


def annotate(path, seconds, body=None, last=()):
    with VideoWriter(path) as writer, Annotator(writer.write) as annotator:
        for time in range(seconds):
            frame = Frame(time, np.zeros((120, 160, 3), np.uint8), Intrinsics(100, 100, 80, 60))
            annotator.add(frame, [Observation(1, frame, body)])
        annotator.name(last)
    with open_source(path) as source:
        return [frame.image for frame in source]


def test_a_gesture_is_named_while_it_is_performed_though_decided_later(tmp_path):
    event = Event("héllo\n\udcff", start=8, end=9, decided=11, confidence=0.9, measures=None)
    pictures = annotate(tmp_path / "out.mp4", 12, last=[event])
    assert [time for time, picture in enumerate(pictures) if picture.max() > 128] == [8, 9]


def test_a_seen_hand_is_marked_and_a_guessed_one_is_not(tmp_path):
    joints, confidence = np.full((len(Joint), 3), np.nan), np.zeros(len(Joint))
    joints[Joint.LEFT_HAND], joints[Joint.RIGHT_HAND] = (130, 20, 2), (30, 20, 2)
    confidence[Joint.LEFT_HAND] = 1
    body = Body(0, np.array([80, 60, 2.0]), 60, joints, confidence)
    (picture,) = annotate(tmp_path / "out.mp4", 1, body)
    assert picture[20, 130].max() > 128 > picture[20, 30].max()
