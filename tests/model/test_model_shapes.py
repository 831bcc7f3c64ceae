"""Model files that were edited, with their checksums computed again."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from gestrel.core.errors import ModelError
from gestrel.core.frame import Kind
from gestrel.methods.registry import METHODS
from gestrel.model.archive import write_tree
from tests.model.trees import tree_of

ARRAY_EDITS = [
    lambda a: a[None],
    lambda a: a.ravel()[:0],
    lambda a: np.atleast_1d(a)[:1],
    lambda a: np.atleast_1d(a)[..., :1],
    lambda a: np.atleast_1d(a).repeat(2, axis=-1),
    lambda a: a.astype("U1"),
    lambda a: np.full_like(a, 100),
    lambda a: np.full_like(a, -100),
    lambda a: None,
]
VALUES = [None, 0, -1, 1e308, "text", [], {}, [1, 2], True]


def places(node):
    """Every container in the tree, with each of its keys."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def use(model, track):
    stream = model.event_stream(Kind.DEPTH)
    events = [event for sample in track.samples() for event in stream.update(sample.time, [sample])]
    return events + stream.flush() + model.matches(track, Kind.DEPTH)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
def test_an_edited_model_is_refused_or_runs(stage, tmp_path, method):
    model, path = stage.model("wave", "clap", takes=1, method=method), tmp_path / "m"
    tree, track = tree_of(model, path), model.examples[0].track
    assert use(gestrel.load(path), track) == use(model, track)
    found = list(places(tree))

    @settings(derandomize=True, deadline=None, max_examples=20)
    @given(st.sampled_from(range(len(found))), st.sampled_from(range(len(VALUES))))
    def edit(place, choice):
        node, key = found[place]
        old = node[key]
        node[key] = ARRAY_EDITS[choice](old) if isinstance(old, np.ndarray) else VALUES[choice]
        write_tree(path, tree)
        node[key] = old
        try:
            edited = gestrel.load(path)
            results = use(edited, track)
        except ModelError as error:
            assert error.subject in (str(path), "The frame")
        else:
            assert {found.label for found in results} <= {*edited.labels}

    edit()


@pytest.mark.parametrize(
    "change",
    [
        lambda parts: parts["templates"]["places"].fill(3),
        lambda parts: parts["templates"].update(vectors=parts["templates"]["vectors"][:, :1]),
        lambda parts: parts["shown"]["learned"]["labels"].fill(2),
        lambda parts: parts["shown"]["learned"].pop("weights"),
        lambda parts: parts["shown"].update(gap=0),
        lambda parts: parts["variants"]["gestures"].fill(9),
    ],
)
def test_parts_that_would_be_read_past_their_end_are_fitted_again(stage, tmp_path, change):
    model = stage.model("wave", "clap", takes=1)
    tree = tree_of(model, tmp_path / "m")
    change(tree["fits"]["depth"]["arms"])
    write_tree(tmp_path / "m", tree)
    edited = gestrel.load(tmp_path / "m")
    edited.fit_for(Kind.DEPTH)
    edited.save(tmp_path / "mended")
    model.save(tmp_path / "original")
    assert (tmp_path / "mended").read_bytes() == (tmp_path / "original").read_bytes()
