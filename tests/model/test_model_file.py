import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from gestrel.core.errors import ModelError, OutputError
from gestrel.core.frame import Kind
from gestrel.model import archive
from gestrel.model.training import learn
from tests.model.trees import tree_of


@pytest.fixture(scope="module")
def saved(stage, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "mine.gestrel"
    stage.model("wave", "clap", takes=1).save(path)
    return path


def rewritten(saved, path, change):
    with zipfile.ZipFile(saved) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members["model.json"])
    change(manifest, members)
    members["model.json"] = json.dumps(manifest)
    with zipfile.ZipFile(path, "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    return path


def test_it_is_json_arrays_and_packed_examples(saved):
    with zipfile.ZipFile(saved) as file:
        assert json.loads(file.read("model.json"))["version"] == 2
        assert {name.rsplit(".")[-1] for name in file.namelist()} == {"json", "npy", "zip"}


def test_it_keeps_enough_to_be_fitted_again(saved, tmp_path):
    model = gestrel.load(saved)
    learn(model.examples, Kind.DEPTH, model.recipe).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_newer_format_asks_for_an_upgrade(saved, tmp_path):
    newer = rewritten(saved, tmp_path / "m", lambda manifest, _: manifest.update(version=3))
    with pytest.raises(ModelError, match=r"newer release.*Upgrade"):
        gestrel.load(newer)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest, _: manifest.update(seed=1),
        lambda _, members: members.pop("arrays/1.npy"),
        lambda _, members: members.update({"arrays/2.npy": members["arrays/1.npy"]}),
    ],
)
def test_an_edit_fails_the_checksums(saved, tmp_path, change):
    assert gestrel.load(rewritten(saved, tmp_path / "m", lambda *_: None)).labels
    with pytest.raises(ModelError, match="damaged"):
        gestrel.load(rewritten(saved, tmp_path / "m", change))


@pytest.mark.parametrize(
    "change",
    [
        lambda tree: tree.pop("method"),
        lambda tree: tree.update(taught={}),
        lambda tree: tree.update(settings={"ridge": "wide"}),
        lambda tree: tree["taught"]["depth"].pop("labels"),
        lambda tree: tree["taught"]["depth"].update(labels=["one"]),
        lambda tree: tree["taught"]["depth"].update(examples=b"PK"),
    ],
)
def test_a_part_that_is_missing_or_misshapen_is_damage(saved, tmp_path, change):
    tree = tree_of(gestrel.load(saved), tmp_path / "m")
    archive.write_tree(tmp_path / "m", tree)
    assert len(gestrel.load(tmp_path / "m").examples) == 2
    change(tree)
    archive.write_tree(tmp_path / "m", tree)  # with true checksums, so that the reader gets there
    with pytest.raises(ModelError, match="damaged"):
        len(gestrel.load(tmp_path / "m").examples)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_a_cut_or_flipped_byte_is_refused_or_harmless(saved, place, cut):
    content, copy = bytearray(saved.read_bytes()), saved.with_name("copy")
    at = int(place**0.1 * (len(content) - 1))  # mostly the zip's index, which has no checksum
    content[at] ^= 0xFF
    copy.write_bytes(content[:at] if cut else content)
    try:
        gestrel.load(copy).save(copy)
    except ModelError as error:
        assert error.subject == str(copy)
    else:
        assert copy.read_bytes() == saved.read_bytes()


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_is_never_run(saved, tmp_path, monkeypatch):
    pickled, sprung = io.BytesIO(), tmp_path / "sprung"
    np.save(pickled, np.array([Trap(sprung)]), allow_pickle=True)
    tree = tree_of(gestrel.load(saved), tmp_path / "m")
    monkeypatch.setattr(archive, "_npy", lambda array: pickled.getvalue())
    archive.write_tree(tmp_path / "m", tree)
    with pytest.raises(ModelError, match="damaged") as refusal:
        gestrel.load(tmp_path / "m")
    assert "allow_pickle" in str(refusal.value.__cause__)
    assert not sprung.exists()
    np.load(io.BytesIO(pickled.getvalue()), allow_pickle=True)
    assert sprung.exists()


def test_a_file_that_would_unpack_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "m", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("model.json", b" " * 40_000_000)
    with pytest.raises(ModelError, match="past the limit"):
        gestrel.load(tmp_path / "m")


def test_a_file_that_cannot_be_written_leaves_nothing_behind(saved, tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OutputError):
        gestrel.load(saved).save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
