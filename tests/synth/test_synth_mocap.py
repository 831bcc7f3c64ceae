import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import DataError
from gestrel.synth import Scene, perform_bvh, render

LEFT, RIGHT = 0, 1
PLAIN = ["{side}Shoulder", "{side}Arm", "{side}ForeArm", "{side}Hand"]


def bvh(arm=PLAIN, *, scale=1.0, z_up=False, positions=False, angles=(0, 18, 36, 54, 72, 90)):
    """A T-posed skeleton whose right arm swings up by each of the angles, ten to a second."""
    channels = []

    def joint(name, offset, children="End Site\n{\nOFFSET 0 0 0\n}", *, lifts=False):
        x, y, z = scale * np.array(offset)
        offset = f"{x} {-z} {y}" if z_up else f"{x} {y} {z}"
        lift = "0 0 {angle}" if z_up else "-{angle} 0 0"
        channels.append((name, f"{offset} " * positions + (lift if lifts else "0 0 0")))
        names = "6 Xposition Yposition Zposition" if positions else "3"
        head = f"OFFSET {offset}\nCHANNELS {names} Zrotation Xrotation Yrotation"
        return f"JOINT {name}\n{{\n{head}\n{children}\n}}\n"

    def limb(side, sign):
        names = [name.format(side=side, s=side[0], lower=side[0].lower()) for name in arm]
        text = joint(names[-1], (25 * sign, 0, 0))
        for index in reversed(range(len(names) - 1)):
            offset = (sign * (4, 14, 14, 14)[index], 0, 0)
            text = joint(names[index], offset, text, lifts=index == 1 and side == "Right")
        return text

    chest = joint("Chest", (0, 50, 0), limb("Left", 1) + limb("Right", -1))
    tree = joint("Hips", (0, 90, 0), chest).replace("JOINT", "ROOT", 1)
    row = " ".join(values for _, values in sorted(channels, key=lambda c: tree.index(f" {c[0]}\n")))
    rows = "".join(row.format(angle=angle) + "\n" for angle in angles)
    return f"HIERARCHY\n{tree}MOTION\nFrames: {len(angles)}\nFrame Time: 0.1\n{rows}"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("mocap") / "hail.bvh"

    def load(text):
        path.write_text(text)
        return perform_bvh(path)

    return load


@pytest.mark.parametrize(
    "skeleton",
    [
        {},
        {"scale": 0.01, "z_up": True},
        {"positions": True},
        {"arm": ["Shoulder_{s}", "UpperArm_{s}", "LowerArm_{s}", "Hand_{s}"]},
        {"arm": ["{side}Collar", "{side}Shoulder", "{side}Elbow", "{side}Wrist"]},
        {"arm": ["{lower}clavicle", "{lower}humerus", "{lower}radius", "{lower}hand"]},
        {"arm": [f"Bip01 {{s}} {bone}" for bone in ("Clavicle", "UpperArm", "Forearm", "Hand")]},
        {"arm": [f"rig:{{side}}{bone}" for bone in ("Collar", "Arm", "Elbow", "ArmRoll", "Hand")]},
    ],
)
def test_differing_skeletons_give_the_same_movement(load, skeleton):
    joints = load(bvh(**skeleton)).joints(np.array([0, 0.25, 0.5]))
    arms = (joints.wrists - joints.shoulders) / 0.55
    assert np.allclose(arms[:, LEFT], (1, 0, 0), atol=0.02)
    assert np.allclose(arms[:, RIGHT], [(-1, 0, 0), (-0.7, 0.7, 0), (0, 1, 0)], atol=0.02)


def test_a_capture_is_one_span_and_can_be_filmed(load):
    performance = load(bvh())
    assert [(s.label, s.end) for s in performance.spans] == [("hail", pytest.approx(0.6))]
    first, *_, last = render(performance, Scene(room=False), kind="depth")
    assert np.nonzero(last.image)[0].min() < np.nonzero(first.image)[0].min() - 20


def test_an_opening_t_pose_is_left_out(load):
    joints = load(bvh(angles=(0, 85, 88, 90))).joints(0)
    assert joints.wrists[0, RIGHT, 1] > joints.head[0, 1]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(len("HIERARCHY"), len(bvh()) - 3))
def test_a_file_cut_anywhere_is_named_as_cut_off(load, length):
    with pytest.raises(DataError, match=r"hail\.bvh: is cut off"):
        load(bvh()[:length])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.data())
def test_a_damaged_word_gives_a_clear_error_or_a_sound_figure(load, data):
    words = bvh(positions=True).replace("\n", " \n ").split(" ")
    damage = st.sampled_from(["", "nan", "1e99", "0", "-1", "}", "{", "JOINT", "é", "\n"])
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(damage)
    try:
        performance = load(" ".join(words))
    except DataError as error:
        assert "hail.bvh" in str(error)
    else:
        assert np.isfinite(performance.joints(np.array([0, 0.3])).hands).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (bvh([f"{{s}}bone{number}" for number in range(4)]), "no two arms.*Lbone0"),
        (bvh(["{side}Hand"]), "no two arms"),
        ("", "is not BVH"),
        (bvh().replace("0.1\n", "0\n"), "frame count and time"),
        (bvh().replace("0.1\n", "1e-320\n"), "frame count and time"),
        (
            bvh()
            .replace("ROOT", "JOINT a\n" * 200 + "JOINT")
            .replace("MOTION", "}\n" * 200 + "MOTION"),
            "broken hierarchy",
        ),
    ],
    ids=["unnamed arms", "no elbows", "empty", "no frame time", "tiny frame time", "too deep"],
)
def test_an_unusable_file_is_named_with_the_cause(load, text, cause):
    with pytest.raises(DataError, match=cause):
        load(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"gone\.bvh: cannot be read"):
        perform_bvh(tmp_path / "gone.bvh")
