"""Getting the pose networks. pip is real, but sees only a folder that the test fills."""

import os
import subprocess
import sys
import zipfile

import platformdirs
import pytest

from gestrel.body.networks.fetch import DETECTOR, LANDMARKS, NETWORKS, read_network
from gestrel.core.errors import NetworkError


@pytest.fixture(scope="module")
def genuine():
    return {network: read_network(network) for network in NETWORKS}


@pytest.fixture
def index(genuine, tmp_path, monkeypatch):
    """An empty cache, and an empty folder as pip's only source of wheels."""
    folder = tmp_path / "index"
    folder.mkdir()
    for name in [name for name in os.environ if name.startswith(("PIP_", "GESTREL_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return folder


def publish(index, contents):
    path = index / "mediapipe-0.10.14-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        info = "mediapipe-0.10.14.dist-info"
        wheel.writestr(
            f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.14"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        for network, content in contents.items():
            wheel.writestr(f"mediapipe/modules/{network.module}/{network.name}", content)
    return path


def test_the_networks_are_fetched_once_and_announced(index, genuine, caplog):
    wheel = publish(index, genuine)
    assert read_network(DETECTOR) == genuine[DETECTOR]
    wheel.unlink()
    assert read_network(LANDMARKS) == genuine[LANDMARKS]
    assert caplog.text.count("Fetching the pose networks") == 1
    assert len(list(index.parent.glob("cache/networks/*.tflite"))) == len(NETWORKS)


def test_a_failed_fetch_names_the_offline_setting_in_one_line(index):
    with pytest.raises(NetworkError, match=r"could not fetch.*GESTREL_NETWORKS") as error:
        read_network(DETECTOR)
    assert "\n" not in str(error.value)


def test_nothing_is_kept_from_a_wheel_with_a_wrong_network(index, genuine, tmp_path):
    publish(index, {**genuine, LANDMARKS: b"something else"})
    with pytest.raises(NetworkError, match="checksum"):
        read_network(DETECTOR)
    assert not list((tmp_path / "cache").rglob("*.tflite"))


def test_a_cache_that_cannot_be_made_is_named_once_and_done_without(
    index, genuine, tmp_path, caplog
):
    publish(index, genuine)
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert {network: read_network(network) for network in NETWORKS} == genuine
    assert caplog.text.count("cannot be stored") == 1


def test_a_named_folder_is_checked_and_never_filled(index, genuine, tmp_path, monkeypatch):
    publish(index, genuine)
    monkeypatch.setenv("GESTREL_NETWORKS", str(tmp_path))
    with pytest.raises(NetworkError, match=r"pose_detection\.tflite.*cannot be read"):
        read_network(DETECTOR)
    (tmp_path / DETECTOR.name).write_bytes(genuine[DETECTOR][:-1])
    with pytest.raises(NetworkError, match="checksum"):
        read_network(DETECTOR)
    (tmp_path / DETECTOR.name).write_bytes(genuine[DETECTOR])
    assert read_network(DETECTOR) == genuine[DETECTOR]


def test_litert_is_loaded_on_first_use_and_prints_nothing(genuine):
    script = """
import sys
import numpy as np
from gestrel.body.colour import ColourTracker
from gestrel.core.frame import Frame, Intrinsics
tracker = ColourTracker()
assert "ai_edge_litert" not in sys.modules
tracker.update(Frame(0.0, np.zeros((48, 64, 3), np.uint8), Intrinsics(60, 60, 32, 24)))
print("stderr still works", file=sys.stderr)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("", "stderr still works\n")
