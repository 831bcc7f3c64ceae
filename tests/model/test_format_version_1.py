"""Files that release 0.1.0 wrote, which every later release must open. Never make them again.

The model was taught one synthetic take of each gesture. `gestrel record` wrote the recording.
"""

from pathlib import Path

import numpy as np
import pytest

import gestrel
from gestrel.core.frame import Kind
from gestrel.model.training import learn
from gestrel.sources import open_source

MODEL, RECORDING = (Path(__file__).with_name("version1") / n for n in ("model.gestrel", "clap.mkv"))


def test_the_model_opens_whole():
    model = gestrel.load(MODEL)
    assert (model.labels, model.recipe.method.name) == (("clap", "swipe-left"), "elastic")
    assert list(model.recognisers) == [Kind.DEPTH]
    assert [(e.label, len(e.track)) for e in model.examples] == [("clap", 44), ("swipe-left", 37)]


def test_the_recording_opens_whole():
    with open_source(RECORDING) as source:
        frames = list(source)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(46) / 10)
    assert {(frame.kind, frame.image.shape) for frame in frames} == {(Kind.DEPTH, (240, 320))}
    assert frames[-1].image[120, 160] == pytest.approx(2.515, abs=1e-4)


@pytest.mark.parametrize("refitted", [False, True])
def test_the_model_spots_in_the_recording(refitted):
    model = gestrel.load(MODEL)
    if refitted:
        model = learn(model.examples, Kind.DEPTH, model.recipe)
    (event,) = model.spot(RECORDING)
    assert event.label == "clap"
    assert (event.start, event.end) == pytest.approx((0.6, 3.8), abs=0.5)
