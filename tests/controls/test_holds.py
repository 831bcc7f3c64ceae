import numpy as np
import pytest

from tests.puppet import FPS, moving, pose_model


def test_a_pose_held_through_missed_frames_has_one_event_and_one_release():
    points = moving((0, "ok"), (0.2, "fist"), (6, "fist"), (6.1, "ok"), (7, "ok"))
    points[FPS::10] = np.nan
    spotter, events, releases = pose_model().spotter(only="fist"), [], []
    for number, frame in enumerate(points):
        events += spotter.push(frame, number / FPS)
        releases += spotter.released
        assert list(spotter.state.held) == events[len(releases) :]
    ((event,), (release,)) = events, releases
    assert (release.label, release.start) == ("fist", event.start)
    assert release.end == pytest.approx(6.2, abs=0.15)


@pytest.mark.parametrize(("label", "is_held"), [("point-left", True), ("wave", False)])
def test_an_arm_is_held_until_it_drops(stage, label, is_held):
    spotter, releases = stage.model("point-left", "wave").spotter(), []
    frames, (span,) = stage.film(label, hold=3 if is_held else None)
    for frame in frames:
        spotter.push_frame(frame)
        releases += spotter.released
    assert [release.label for release in releases] == [label] * is_held
    assert all(release.end == pytest.approx(span.end, abs=0.7) for release in releases)


def test_the_end_of_a_stream_releases():
    spotter = pose_model().spotter()
    for number, frame in enumerate(moving((0, "fist"), (1.5, "fist"))):
        spotter.push(frame, number / FPS)
    spotter.flush()
    assert [release.label for release in spotter.released] == ["fist"] and not spotter.state.held
