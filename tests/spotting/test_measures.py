"""An event's measures describe the performance, whichever part of it was matched."""

from dataclasses import replace

import pytest


@pytest.mark.parametrize("label", ["wave", "swipe-left", "push", "clap"])
def test_extent_is_the_same_at_any_frame_rate(stage, label):
    model = stage.model("wave", "swipe-left", "push", "clap")
    frames = list(stage.film(label, seed=3, fps=20)[0])
    extents = [
        event.measures.extent.value
        for fps in (12, 15, 20, 25, 30)
        for event in stage.watch(model, [replace(f, time=i / fps) for i, f in enumerate(frames)])
    ]
    assert len(extents) >= 3
    assert max(extents) < 1.1 * min(extents)
