import math
import subprocess
import sys

import numpy as np
import pytest

from gestrel.core.errors import SettingError, SourceError
from gestrel.sources import CameraSettings, open_source


@pytest.fixture
def clip(encode):
    images = np.full((2, 16, 16), 1000, np.uint16)
    return encode("gestures/wave/ann_1.mkv", images, codec="ffv1", pixels="gray16le")


def last_frame(path, **camera):
    with open_source(path, CameraSettings(**camera)) as source:
        return list(source)[-1]


def test_the_nearer_file_wins_and_explicit_settings_win_over_all(clip):
    (clip.parents[1] / "camera.json").write_text('{"mirrored": true, "fps": 2, "depth_scale": 1}')
    (clip.parent / "camera.json").write_text('{"depth-scale": 0.002, "fps": null}')
    frame = last_frame(clip)
    assert (frame.mirrored, frame.time, frame.image[0, 0]) == (True, 0.5, pytest.approx(2))
    frame = last_frame(clip, mirrored=False, fps=4)
    assert (frame.mirrored, frame.time, frame.image[0, 0]) == (False, 0.25, pytest.approx(2))


def test_files_above_the_working_folder_count(clip, monkeypatch):
    (clip.parents[1] / "camera.json").write_text('{"mirrored": true}', encoding="utf-8-sig")
    monkeypatch.chdir(clip.parent)
    assert last_frame(clip.name).mirrored


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('{"mirored": true}', "'mirored'.*mirrored, fps, depth_scale, depth_range, intrinsics"),
        ('{"mirrored": "no"}', "mirrored cannot be 'no'.*true or false"),
        ('{"fps": 30,}', "not valid JSON.*line 1"),
        ("[30]", "not a JSON object"),
        ("", "not valid JSON"),
    ],
)
def test_a_wrong_file_is_named_with_the_remedy(clip, text, hint):
    (clip.parent / "camera.json").write_text(text)
    with pytest.raises(SourceError, match=rf"camera\.json: .*{hint}"):
        open_source(clip)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("fps", 0),
        ("fps", math.nan),
        ("fps", True),
        ("fps", 10**400),
        ("depth_scale", 1000),
        ("depth_range", (2000, 800)),
        ("depth_range", (0.8, 2.0)),
        ("depth_range", "800 2000"),
        ("intrinsics", (500, 500)),
        ("intrinsics", (0, 500, 320, 240)),
        ("intrinsics", np.eye(3)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_impossible_value_is_refused(name, value):
    with pytest.raises(SettingError, match=f"{name}: cannot be"):
        CameraSettings(**{name: value})


def test_lists_and_arrays_serve_as_tuples():
    settings = CameraSettings(depth_range=[800, 2000], intrinsics=np.float32([5, 6, 7, 8]))
    assert (settings.depth_range, settings.intrinsics) == ((800, 2000), (5, 6, 7, 8))


def test_settings_load_no_heavy_library():
    code = "import sys, gestrel.sources; print({'av', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
