import json
import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError, SourceError
from gestrel.sources import CameraSettings, open_source
from gestrel.sources.settings import settings_for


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
        pytest.param(" " * 200_000, "past the limit", id="huge"),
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
    camera = CameraSettings(depth_range=[800, 2000], intrinsics=np.float32([5, 6, 7, 8]))
    assert (camera.depth_range, camera.intrinsics) == ((800, 2000), (5, 6, 7, 8))


def test_settings_load_no_heavy_library():
    code = "import sys, gestrel.sources; print({'av', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


NAMES = st.sampled_from(["mirrored", "fps", "depth_scale", "depth-range", "intrinsics", "\x1b"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "a" * 999]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.binary() | st.dictionaries(NAMES, VALUES).map(lambda d: json.dumps(d).encode()))
def test_any_file_gives_finite_settings_or_one_short_line(tmp_path_factory, content):
    (folder := tmp_path_factory.getbasetemp() / "any-camera").mkdir(exist_ok=True)
    (folder / "camera.json").write_bytes(content)
    try:
        camera = settings_for(folder / "clip.mkv", CameraSettings())
    except SourceError as error:
        assert error.subject.endswith("camera.json")
        assert error.cause.isprintable() and len(error.cause) <= 400
    else:
        assert np.isfinite([camera.fps or 0, *(camera.intrinsics or ())]).all()
