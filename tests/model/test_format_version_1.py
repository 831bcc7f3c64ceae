"""Files that release 0.1.0 wrote, which every later release must open. Never make them again.

Commit d536c03 wrote them all. `model.gestrel` was taught one synthetic take of each gesture, and
`gestrel record` wrote `clap.mkv`. The others were taught two takes of a wave and a clap.
"""

from pathlib import Path

import numpy as np
import pytest

import gestrel
from gestrel.core.frame import Kind
from gestrel.model.archive import reading_tree, write_tree
from gestrel.sources import open_source

MODEL, RECORDING = (Path(__file__).with_name("version1") / n for n in ("model.gestrel", "clap.mkv"))


def test_the_model_opens_whole():
    model = gestrel.load(MODEL)
    assert (model.labels, model.recipe.method.name) == (("clap", "swipe-left"), "elastic")
    assert list(model.taught) == [Kind.DEPTH]
    assert [(e.label, len(e.track)) for e in model.examples] == [("clap", 44), ("swipe-left", 37)]


def test_the_recording_opens_whole():
    with open_source(RECORDING) as source:
        frames = list(source)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(46) / 10)
    assert {(frame.kind, frame.image.shape) for frame in frames} == {(Kind.DEPTH, (240, 320))}
    assert frames[-1].image[120, 160] == pytest.approx(2.515, abs=1e-4)


def test_the_model_spots_in_the_recording():
    model = gestrel.load(MODEL)
    (event,) = model.spot(RECORDING)
    assert event.label == "clap"
    assert (event.start, event.end) == pytest.approx((0.6, 3.8), abs=0.5)


RELEASED = {  # the confidence that the release had in the wave and in the clap
    "depth-pgse": (0.67, 0.97),
    "depth-hmm": (0.9, 0.95),
    "depth-mrf": (0.91, 0.96),
    "depth-crf": (0.9, 0.96),
    "depth-hcrf": (0.9, 0.96),
    "depth-primitives": (0.92, 0.18),
    "colour-elastic": (1.0, 0.76),
    "colour-pgse": (0.98, 0.26),
    "colour-hmm": (0.99, 0.63),
    "colour-mrf": (0.99, 0.69),
    "colour-crf": (0.98, 0.75),
    "colour-hcrf": (0.98, 0.75),
    "colour-primitives": (0.98, 0.78),
}


@pytest.mark.parametrize("name", RELEASED)
def test_each_method_answers_as_well_as_it_did(name, tmp_path):
    path = MODEL.with_name(f"{name}.gestrel")
    before, (kind, method) = path.read_bytes(), name.split("-")
    gestrel.load(path).save(tmp_path / "migrated")
    model = gestrel.load(tmp_path / "migrated")
    assert (model.labels, model.recipe.method.name) == (("clap", "wave"), method)
    assert [example.label for example in model.examples] == ["clap", "clap", "wave", "wave"]
    for label, released in zip(("wave", "clap"), RELEASED[name], strict=True):
        verdict = model.classify(next(MODEL.parent.glob(f"{kind}-{label}.*")))
        assert verdict.label == label
        assert verdict.accepted or released < 0.5
    assert path.read_bytes() == before


def test_a_saved_copy_of_builtin_which_had_no_examples_still_spots(stage, tmp_path, monkeypatch):
    with reading_tree(MODEL) as tree:
        tree = {k: v for k, v in tree.items() if k not in ("format", "version", "checksum")}
    with monkeypatch.context() as patch:
        patch.setattr("gestrel.model.archive.VERSION", 1)
        write_tree(tmp_path / "copy", tree | {"examples": [], "labels": ["clap", "push", "wave"]})
    assert stage.spot(gestrel.load(tmp_path / "copy"), ["push", "wave"]) == ["push", "wave"]
