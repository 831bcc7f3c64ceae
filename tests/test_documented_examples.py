"""The Python in the README and in the manual runs as printed, with a file for a camera."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import gestrel
from gestrel import synth
from gestrel.synth.actor import Actor

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")

    def film(name, seed, kind="depth"):
        performance, scene = synth.perform("wave", seed=seed), synth.Scene.random(1)
        return synth.write_stream(
            folder / name, performance, scene, kind=kind, fps=15, size=(240, 180)
        )

    (folder / "gestures/wave").mkdir(parents=True)
    film("gestures/wave/a_1.mkv", 1).unlink()
    film("stream.mkv", 2).unlink()
    film("monday.mp4", 3, "colour")
    for copy in ("clip.mkv", "throw.mkv"):
        shutil.copy(folder / "stream.mkv", folder / copy)
    shutil.copy(folder / "monday.mp4", folder / "wave.mp4")
    (folder / "actions.toml").write_text(
        f"[[action]]\ngesture = 'wave'\ncommand = ['{sys.executable}', '-V']\n"
    )
    gestrel.train(folder / "gestures").save(folder / "mine.gestrel")
    return folder


@pytest.mark.parametrize("page", list(filter(examples_in, PAGES)), ids=lambda page: page.stem)
def test_the_examples_run(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    if page.stem == "synthetic-figure":  # it writes this file
        Path("stream.mkv").unlink()
    names = {"gestrel": gestrel, "Actor": Actor}
    for code in examples_in(page):
        # The archive example is skipped by its own guard, and a whole gesture folder is slow.
        code = re.sub(r'"(camera|realsense):0"', '"stream.mkv"', code)
        exec(re.sub(r"^write_gesture_folder\(.*", "", code, flags=re.MULTILINE), names)
        if page.stem in ("README", "python", "builtin"):
            assert capsys.readouterr().out.startswith("wave")


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
