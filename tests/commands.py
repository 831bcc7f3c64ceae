"""Running commands, and footage and a model to run them on. `conftest.py` loads this plugin."""

import json
from dataclasses import dataclass

import pytest

import gestrel
from gestrel import synth
from gestrel.cli import main

FILM = {"kind": "depth", "fps": 15, "size": (240, 180)}


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def errors(self):
        return [line for line in self.err.splitlines() if line.startswith("error: ")]


@pytest.fixture(scope="session", autouse=True)
def state_folder(tmp_path_factory):
    """Keeps the ledger of what tests write out of the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def gestures(tmp_path_factory):
    """Two takes each of two gestures, by two people."""
    folder = tmp_path_factory.mktemp("gestures")
    for number, person in enumerate(["ann", "bob"]):
        scene = synth.Scene.random(number, room=False)
        for label in ["wave", "point-left"]:
            (folder / label).mkdir(exist_ok=True)
            for take in [1, 2]:
                performance = synth.perform(label, seed=10 * number + take)
                clip = folder / label / f"{person}_{take}.mkv"
                synth.write_stream(clip, performance, scene, **FILM).unlink()
    return folder


@pytest.fixture(scope="session")
def stream(tmp_path_factory):
    """A wave, a point and a wave, beside their table."""
    video = tmp_path_factory.mktemp("streams") / "cy_1.mkv"
    performance = synth.perform(["wave", "point-left", "wave"], seed=5)
    synth.write_stream(video, performance, synth.Scene.random(0, room=False), **FILM)
    return video


@pytest.fixture(scope="session")
def empty_room(tmp_path_factory):
    video = tmp_path_factory.mktemp("empty") / "room.mkv"
    synth.write_stream(video, synth.perform([], seed=0), synth.Scene(nobody=True), **FILM)
    return video


@pytest.fixture(scope="session")
def model(gestures, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "mine.gestrel"
    gestrel.train(gestures).save(path)
    return path
