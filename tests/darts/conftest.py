import platformdirs
import pytest

import gestrel
from gestrel.darts import figure
from gestrel.sources import VideoWriter
from gestrel.synth import render


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """Where the game keeps its file, in place of the user's own folder."""
    monkeypatch.setattr(platformdirs, "user_config_path", lambda name: tmp_path / name)
    return tmp_path / "gestrel" / "darts.json"


@pytest.fixture(scope="session")
def builtin():
    return gestrel.load("builtin")


@pytest.fixture(scope="session")
def visit():
    """Three darts: to the left, straight and to the right."""
    manners = [figure.Manner(outward, aim=0.6, lowers=outward > 0) for outward in (-8, 0, 8)]
    return figure.stage(*manners, seed=1)


@pytest.fixture(scope="session")
def film(visit, tmp_path_factory):
    """Writes that visit as a "depth" or a "colour" video, once."""
    folder = tmp_path_factory.mktemp("throws")

    def film(kind):
        path = folder / f"{kind}.mkv"
        if not path.exists():
            with VideoWriter(path) as writer:
                for frame in render(visit.performance, figure.SCENE, kind=kind, fps=20):
                    writer.write(frame.image, frame.time)
        return path

    return film
