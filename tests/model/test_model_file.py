import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from gestrel.core.errors import ModelError, OutputError
from gestrel.core.frame import Kind
from gestrel.model.training import learn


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


def test_it_is_json_and_arrays(saved):
    with zipfile.ZipFile(saved) as archive:
        assert json.loads(archive.read("model.json"))["version"] == 1
        assert {name.rsplit(".")[-1] for name in archive.namelist()} == {"json", "npy"}


def test_it_keeps_enough_to_be_fitted_again(saved, tmp_path):
    model = gestrel.load(saved)
    learn(model.examples, Kind.DEPTH, model.recipe).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_newer_format_asks_for_an_upgrade(saved, tmp_path):
    newer = rewritten(saved, tmp_path / "m", lambda manifest, _: manifest.update(version=2))
    with pytest.raises(ModelError, match=r"newer release.*Upgrade"):
        gestrel.load(newer)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest, _: manifest.pop("labels"),
        lambda manifest, _: manifest.update(labels=["one"]),
        lambda manifest, _: manifest.update(method="dtw"),
        lambda manifest, _: manifest.update(recognisers={}),
        lambda manifest, _: manifest["recognisers"]["depth"]["shown"]["learned"].pop("weights"),
        lambda manifest, _: manifest["recognisers"]["depth"]["shown"].update(gap="wide"),
        lambda _, members: members.pop("arrays/0.npy"),
        lambda _, members: members.update({"arrays/1.npy": members["arrays/0.npy"]}),
    ],
)
def test_a_part_that_is_missing_or_misshapen_is_damage(saved, tmp_path, change):
    with pytest.raises(ModelError, match="damaged"):
        gestrel.load(rewritten(saved, tmp_path / "m", change))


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


def test_a_pickle_is_never_run(saved, tmp_path):
    np.save(tmp_path / "object.npy", np.array([{}]), allow_pickle=True)
    pickled = {"arrays/0.npy": (tmp_path / "object.npy").read_bytes()}
    with pytest.raises(ModelError):
        gestrel.load(rewritten(saved, tmp_path / "m", lambda _, members: members.update(pickled)))


def test_a_file_that_would_unpack_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "m", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", b" " * 40_000_000)
    with pytest.raises(ModelError, match="past the limit"):
        gestrel.load(tmp_path / "m")


def test_a_file_that_cannot_be_written_leaves_nothing_behind(saved, tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OutputError):
        gestrel.load(saved).save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
