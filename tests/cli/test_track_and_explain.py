import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

import gestrel
from gestrel.analysis.explanation import explain
from gestrel.body.depth import Part
from gestrel.cli import main
from gestrel.core.body import Joint
from gestrel.draw.parts import COLOURS
from gestrel.sources import VideoWriter, open_source
from gestrel.sources.names import escaped
from gestrel.synth import Scene, perform, render, true_bodies

CAMERA = {"fps": 15, "size": (192, 144)}
MARKUP = "wave <b>&"


def performed(gesture, seed=0):
    return perform(gesture, seed=seed, hand="right", repeats=3, margin=0.4)


def write(path, images, fps=CAMERA["fps"]):
    path.parent.mkdir(parents=True, exist_ok=True)
    with VideoWriter(path) as writer:
        for count, image in enumerate(images):
            writer.write(image, count / fps)
    return path


def pictures(gesture, seed=0, kind="depth"):
    return [frame.image for frame in render(performed(gesture, seed), Scene(), kind=kind, **CAMERA)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explained")
    for label, gesture in ((MARKUP, "wave"), ("point", "point-right")):
        for take in (1, 2):
            write(folder / "depth" / escaped(label) / f"a_{take}.mkv", pictures(gesture, take))
    write(folder / "wave.mkv", pictures("wave"))
    write(folder / "expand.mkv", pictures("expand"))
    write(folder / "empty.mkv", [np.full((144, 192), 3, np.float32)] * 9, fps=60)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    gestrel.train(folder / "depth").save(folder / "elastic.gestrel")
    return folder / "elastic.gestrel"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return (printed.err if status else printed.out).splitlines()

    return run


def plots(page):
    drawings = re.findall(r"<svg.*?</svg>", page.read_text(encoding="utf-8"), re.DOTALL)
    return [ElementTree.fromstring(svg).get("aria-label") for svg in drawings]


def test_track_finds_the_joints_of_every_frame(run, folder):
    rows = list(map(json.loads, run("track", folder / "wave.mkv", "--json")))
    truth = list(true_bodies(performed("wave"), Scene(), **CAMERA))
    assert [row["time"] for row in rows] == pytest.approx(np.arange(len(truth)) / 15, abs=0.001)
    middle = len(rows) // 2
    for name in ("head", "right_hand"):
        x, y, away = truth[middle].joints[Joint[name.upper()]]
        assert rows[middle][name] == pytest.approx([x, y], abs=truth[middle].shoulder_width / 3)
        assert rows[middle]["metres"][name][2] == pytest.approx(away, abs=0.2)


def test_track_gives_the_pixels_of_a_mirrored_source_as_it_is(run, folder, tmp_path):
    flipped = write(tmp_path / "flipped.mkv", [image[:, ::-1] for image in pictures("wave")])
    plain = json.loads(run("track", folder / "wave.mkv", "--json")[20])
    mirror = json.loads(run("track", flipped, "--json", "--mirrored")[20])
    x, y = plain["right_hand"]
    assert mirror["right_hand"] == pytest.approx([191 - x, y], abs=1.5)
    right = plain["metres"]["right_hand"][0]
    assert mirror["metres"]["right_hand"][0] == pytest.approx(-right, abs=0.03)


def test_track_has_a_row_for_each_frame_of_a_fast_and_empty_video(run, folder):
    rows = list(map(json.loads, run("track", folder / "empty.mkv", "--json")))
    assert [(row["head"], row["left_hand"], row["right_hand"]) for row in rows] == [(None,) * 3] * 9
    assert run("track", folder / "empty.mkv")[0].split() == ["0.00", "s", "nobody"]


def test_the_render_colours_the_hand_where_the_row_puts_it(run, folder, tmp_path):
    video = tmp_path / "parts.mp4"
    lines = run("track", folder / "wave.mkv", "--mirrored", "--json", "--render", video)
    with open_source(video) as source:
        images = [frame.image for frame in source]
    assert len(images) == len(lines)
    painted = np.abs(images[20].astype(int) - COLOURS[Part.LEFT_HAND]).max(axis=2) < 30
    y, x = np.median(np.argwhere(painted), axis=0) * 144 / len(images[20])
    assert json.loads(lines[20])["left_hand"] == pytest.approx([x, y], abs=6)


@pytest.mark.parametrize(
    ("command", "option", "name"), [("track", "--render", "a.mkv"), ("explain", "-o", "a.html")]
)
def test_the_source_is_never_written_over(run, folder, tmp_path, command, option, name):
    source = shutil.copy(folder / "wave.mkv", tmp_path / name)
    (error,) = run(command, source, option, source, status=1)
    assert "is also an input" in error


def test_a_page_never_replaces_a_model(run, folder, model):
    before = model.read_bytes()
    (error,) = run("explain", folder / "wave.mkv", "-o", model, status=1)
    assert "End the name in .html" in error
    assert model.read_bytes() == before


def test_explain_describes_a_wave_and_plots_it(run, folder, tmp_path):
    (line,) = run("explain", folder / "wave.mkv", "-o", tmp_path / "page.html")
    assert re.match(r"right hand: .*up.*side to side 3 times.*down", line)
    assert plots(tmp_path / "page.html") == [
        "Change sequences",
        "Salience entities",
        "Histogram of salience entities",
    ]
    assert not re.search(r"src=|href=|url\(|<script", (tmp_path / "page.html").read_text("utf-8"))


def test_explain_says_that_a_room_is_empty(run, folder, model, tmp_path):
    page = tmp_path / "page.html"
    assert run("explain", folder / "empty.mkv", "--model", model, "-o", page) == [
        "nobody was found"
    ]
    assert plots(page) == []


def test_explain_gives_the_verdict_of_classify(folder, model):
    loaded, clip = gestrel.load(model), folder / "wave.mkv"
    judgement = explain(clip, model=loaded).judgement
    assert judgement.nearest == loaded.classify(clip)
    assert judgement.reason.startswith(f"accepted as {MARKUP}")
    assert [match.label for match in judgement.runners_up] == ["point"]


def test_explain_says_why_a_stranger_is_rejected(run, folder, model):
    lines = run("explain", folder / "expand.mkv", "--model", model)
    assert re.fullmatch(r"rejected: .* is under the threshold of 0\.5", lines[2])
    assert "it moves both hands, and the examples move the right hand" in lines


def test_a_primitives_model_shows_its_strings_and_labels_stay_text(run, folder, tmp_path):
    model, page = gestrel.train(folder / "depth", method="primitives"), tmp_path / "page.html"
    model.save(tmp_path / "model")
    lines = run(
        "explain",
        folder / "depth" / escaped(MARKUP) / "a_1.mkv",
        "--model",
        tmp_path / "model",
        "-o",
        page,
    )
    strings = [line.split()[1:] for line in lines if line.startswith(("detected", "gesture"))]
    assert strings[0] == strings[1] != []
    assert any(re.match(r"[A-Z]+ +on the right at .*, going up", line) for line in lines)
    recogniser = model.fit_for(*model.taught).recogniser.arms
    assert len(plots(page)) == len(recogniser.shown.learned["clouds"]) + 3
    assert MARKUP not in page.read_text("utf-8")
    assert "wave &lt;b&gt;&amp;" in page.read_text("utf-8")


def test_a_fixed_reference_explains_with_no_joints(run, tmp_path):
    clip = write(tmp_path / "data" / "wave" / "a_1.mp4", pictures("wave", kind="colour"))
    neck = next(true_bodies(performed("wave"), Scene(), **CAMERA)).neck[:2].tolist()
    model = gestrel.train(tmp_path / "data", method="primitives", reference=tuple(neck))
    model.save(tmp_path / "model")
    lines = run("explain", clip, "--model", tmp_path / "model", "-o", tmp_path / "page.html")
    assert lines[0].endswith("but no hand is tracked")
    assert any(line.startswith("edit distance 0.00") for line in lines)
    assert "Change sequences" not in plots(tmp_path / "page.html") != []
