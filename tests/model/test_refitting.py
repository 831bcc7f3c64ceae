"""The examples are the truth, and what was fitted to them only a cache."""

import logging
import sys

import pytest

import gestrel
import gestrel.methods
from gestrel.core.errors import ModelError
from gestrel.methods.registry import METHODS
from gestrel.model.archive import pack_tree, unpacking_tree, write_tree
from tests.model.trees import tree_of

NEW_METHOD = """
from dataclasses import dataclass
import numpy as np

@dataclass(frozen=True)
class Centroid:
    name = "centroid"
    channels = ()

    def fit(self, segments, labels, *, seed):
        rows = np.array([s["field"].mean(axis=0).ravel() for s in segments])
        return {"means": np.array([rows[labels == g].mean(0) for g in range(labels.max() + 1)])}

    def score(self, learned, segment):
        return -np.linalg.norm(learned["means"] - segment["field"].mean(axis=0).ravel(), axis=1)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "gestrel")
    monkeypatch.setattr("gestrel.model.refitting.cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def stale(stage, tmp_path):
    """As another release might have written it: its thresholds let nothing through."""
    tree = tree_of(stage.model("wave", "clap"), tmp_path / "old.gestrel")
    tree["fits"]["depth"]["fingerprint"] = "of other code"
    tree["fits"]["depth"]["arms"]["shown"]["thresholds"] += 100
    write_tree(tmp_path / "old.gestrel", tree)
    return tmp_path / "old.gestrel"


def test_a_current_fit_is_used_as_it_is(stage, tmp_path, caplog, cache):
    stage.model("wave", "clap").save(tmp_path / "m")
    assert stage.spot(gestrel.load(tmp_path / "m"), ["clap"]) == ["clap"]
    assert (caplog.messages, cache.exists()) == ([], False)


def test_a_stale_fit_is_made_again_once_and_the_file_is_left_alone(stage, stale, caplog):
    before = stale.read_bytes()
    for _ in range(2):
        assert stage.spot(gestrel.load(stale), ["clap", "wave"]) == ["clap", "wave"]
    assert [message.split()[0] for message in caplog.messages] == ["Fitting"]
    assert stale.read_bytes() == before


def test_it_is_made_again_where_no_cache_can_be_written(stage, stale, cache):
    cache.write_text("not a folder")
    assert stage.spot(gestrel.load(stale), ["clap"]) == ["clap"]


def test_a_model_that_cannot_be_fitted_again_is_named(stage, stale):
    tree = tree_of(gestrel.load(stale), stale)
    with unpacking_tree(tree["taught"]["depth"]["examples"], stale) as examples:
        examples = {key: examples[key] for key in ("examples", "bounds", "times", "channels")}
    examples["channels"]["field"][:] = 0
    tree["taught"]["depth"]["examples"] = pack_tree(examples)
    write_tree(stale, tree)
    before = stale.read_bytes()
    with pytest.raises(ModelError, match=r"old\.gestrel: cannot be fitted again.*nobody moves"):
        stage.spot(gestrel.load(stale), ["clap"])
    assert stale.read_bytes() == before


def test_a_newly_registered_method_saves_and_loads(stage, tmp_path, monkeypatch, caplog):
    (tmp_path / "centroid.py").write_text(NEW_METHOD)
    monkeypatch.setattr(gestrel.methods, "__path__", [*gestrel.methods.__path__, str(tmp_path)])
    monkeypatch.setitem(METHODS, "centroid", "centroid")
    model = stage.model("wave", "clap", method="centroid")
    model.save(tmp_path / "m")
    track = model.examples[0].track
    assert gestrel.load(tmp_path / "m").matches(track, "depth") == model.matches(track, "depth")
    assert caplog.messages == []
    monkeypatch.delitem(METHODS, "centroid")
    monkeypatch.delitem(sys.modules, "gestrel.methods.centroid")
    with pytest.raises(ModelError, match="method centroid, which is not installed"):
        gestrel.load(tmp_path / "m")
