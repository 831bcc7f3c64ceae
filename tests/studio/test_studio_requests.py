"""What the page may and may not ask for."""

import sys
import tomllib
from urllib.parse import urlencode

import cv2
import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gestrel import synth
from gestrel.core.frame import Kind
from gestrel.sources import VideoWriter
from tests.web.client import reason

ACTIONS = f"""# The living room
[[action]]
gesture = "wave"  # either arm
command = ['{sys.executable}', "-c", "pass"]
"""


def upload(rig, name, content, label="new", **headers):
    query = urlencode({"name": name, "label": label})
    return rig.send("POST", f"upload?{query}", content, headers)


def film(path, image, seconds):
    with VideoWriter(path) as writer:
        for time in range(seconds + 1):
            writer.write(image, time)
    return path.read_bytes()


def test_a_bad_upload_is_refused_with_its_reason_and_leaves_nothing(start, films, tmp_path):
    rig, whole = start(), (films / "wave_1.mkv").read_bytes()
    colour = film(tmp_path / "colour.mp4", np.zeros((48, 64, 3), np.uint8), 2)
    long = film(tmp_path / "long.mkv", np.ones((48, 64), np.float32), 70)
    empty = film(tmp_path / "empty.mkv", np.full((48, 64), 3, np.float32), 2)
    for name, content, cause in [
        ("room.mkv", empty, "nobody was found"),
        ("notes.txt", b"words", "is not a video"),
        ("empty.mp4", b"", "empty"),
        ("list.mp4", b"ffconcat version 1.0\nfile wave_1.mkv\n", "not a video"),
        ("half.mkv", whole[: len(whole) // 2], "is cut off"),
        ("colour.mp4", colour, "the camera gives depth"),
        ("long.mkv", long, "longer than the 60 s"),
    ]:
        refusal = reason(upload(rig, name, content))
        assert refusal.startswith(name) and cause in refusal
    assert "500 MB" in reason(upload(rig, "huge.mp4", b"", **{"Content-Length": 10**10}))
    assert "500 MB" in rig.refusal("offer", name="huge.mp4", size=10**10, label="new")
    assert [path.name for path in rig.root.rglob("*")] == [".studio"]


def test_an_upload_is_stored_under_its_own_name_and_inside_the_folder(start, films):
    rig, content = start(), (films / "wave_1.mkv").read_bytes()
    assert upload(rig, "../../x.MKV", content, label="../x").status == 200
    (take,) = rig.takes()
    assert take == "%2E.%2Fx/x.mkv"
    assert (rig.root / take).read_bytes() == content
    assert upload(rig, "X.mkv", content, label="../x").status == 200
    assert rig.takes() == [take, "%2E.%2Fx/X_1.mkv"]
    assert rig.model().labels == ("../x",)


def test_a_command_is_set_only_in_the_file_whose_comments_are_kept(taught, start):
    (file := taught / "actions.toml").write_text(ACTIONS.strip())
    rig = start()
    for kind in ("command", "Command", 'keys = "a"\ncommand'):
        assert "from the page" in rig.refusal("bind", gesture="wave", kind=kind, target="true")
    assert "from the page" in rig.refusal("unbind", key=rig.actions()[0]["key"])
    assert rig.refusal("bind", gesture="wave", kind="keys", target='a"\ncommand = ["true"]\n#')
    assert file.read_text() == ACTIONS.strip()

    rig.call("bind", gesture="point", kind="keys", target='"')
    assert tomllib.loads(file.read_text())["action"][1] == {"gesture": "point", "keys": '"'}
    assert "in the list already" in rig.refusal("bind", gesture="point", kind="keys", target='"')
    key = rig.actions()[1]["key"]
    rig.call("unbind", key=key)
    assert "no longer in" in rig.refusal("unbind", key=key)
    rig.call("rename", label="wave", name="hello")
    assert file.read_text().strip() == ACTIONS.replace('"wave"', '"hello"').strip()


def test_undo_does_not_take_back_an_edit_by_hand(taught, start):
    rig = start()
    rig.call("bind", gesture="wave", kind="keys", target="space")
    (taught / "actions.toml").write_text(ACTIONS)
    assert "edited since" in rig.refusal("undo")
    assert (taught / "actions.toml").read_text() == ACTIONS


NAMES = st.sampled_from(["wave", "new", "_other", "../outside", "CON", "", "\ud800"])
TAKES = st.sampled_from(["wave/ann_1.mkv", "wave", "../outside/a.mkv", ".studio", "wave/../wave"])
TEXT = st.text(max_size=8)
NUMBER = st.integers(-1, 2) | st.integers()
SECONDS = st.floats(-1, 4) | st.floats()
FIELDS = {
    "record": {"label": NAMES | TEXT, "takes": NUMBER},
    "correct": {"label": NAMES | TEXT, "moment": NUMBER},
    "rename": {"label": NAMES, "name": NAMES | TEXT},
    "relabel": {"take": TAKES, "label": NAMES | TEXT},
    "trim": {"take": TAKES, "start": SECONDS, "end": SECONDS},
    "delete": {"take": TAKES | TEXT},
    "delete_gesture": {"label": NAMES | TEXT},
    "pictures": {"take": TAKES | TEXT},
    "poster": {"take": TAKES, "version": TEXT},
    "explain": {"moment": NUMBER},
    "excerpt": {"moment": NUMBER},
    "find_missed": {"label": NAMES},
    "add_builtin": {"gestures": st.lists(NAMES, max_size=2)},
    "set_region": dict.fromkeys(("left", "top", "right", "bottom"), st.floats(0, 1) | SECONDS),
    "set_people": {"people": NUMBER},
    "bind_control": {
        "value": st.just("x") | TEXT,
        "clutch": NAMES,
        "kind": st.sampled_from(["volume", "keys", "command"]),
        "target": TEXT,
    },
    "offer": {"name": TEXT, "size": NUMBER, "label": NAMES},
    "bind": {"gesture": NAMES, "kind": st.sampled_from(["keys", "osc", "command"]), "target": TEXT},
    "unbind": {"key": TEXT},
    "undo": {"step": NUMBER},
    **{name: {} for name in ("stop", "redo", "save_again", "discard_unsaved")},
}
"""All but the commands that carry actions out."""
JUNK = st.none() | st.booleans() | st.floats() | st.lists(TEXT, max_size=1)
MESSAGES = st.one_of(
    st.tuples(
        st.just(name),
        st.fixed_dictionaries(fields) | st.dictionaries(st.sampled_from([*fields, "x"]), JUNK),
    )
    for name, fields in FIELDS.items()
)


def files(folder):
    found = [path for path in folder.rglob("*") if ".studio" not in path.parts]
    return {path: path.is_file() and path.read_bytes() for path in found}


def test_no_messages_break_the_studio_leave_the_folder_or_lose_a_take(taught, start):
    (outside := taught.with_name("outside")).mkdir()
    (outside / "a.mkv").write_bytes((taught / "wave/ann_1.mkv").read_bytes())
    rig, before = start(), files(taught.parent)
    rig.studio.trainer.stop()  # learning after each message would take most of the time

    @settings(
        derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(MESSAGES, min_size=4, max_size=8))
    def send(messages):
        for command, arguments in messages:
            answer = rig.post(command, **arguments)
            assert answer.status == 200 or reason(answer)
            assert "outside/a.mkv" not in str(arguments) or answer.status == 400
        while rig.post("undo").status == 200:
            pass
        assert files(taught.parent) == before

    send()


def test_a_photo_of_a_pose_is_learned_and_one_without_a_hand_is_refused(start):
    posed = synth.perform("victory", seed=1, hand_up=True, hold=0.3, returns=False, margin=0)
    scene = synth.Scene.random(0, lone_hand=True)
    *_, frame = synth.render(posed, scene, kind="colour", size=(320, 240), fps=2)
    hand, wall = (
        cv2.imencode(".jpg", i)[1].tobytes() for i in (frame.image[..., ::-1], frame.image // 255)
    )
    rig = start(Kind.COLOUR)
    assert reason(upload(rig, "wall.jpg", wall)).startswith("wall.jpg: no hand was found")
    assert upload(rig, "hand.JPG", hand).status == 200
    assert (rig.takes(), rig.model().labels) == (["new/hand.jpg"], ("new",))
    assert len(rig.call("pictures", take="new/hand.jpg")["images"]) == 1
