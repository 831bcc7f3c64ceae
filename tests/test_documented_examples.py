"""The Python in the README and in the API page runs as printed."""

import re
from pathlib import Path

from gestrel import synth

ROOT = Path(__file__).parent.parent


def test_the_api_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scene, film = synth.Scene.random(1), {"kind": "depth", "fps": 15, "size": (240, 180)}
    Path("gestures/wave").mkdir(parents=True)
    synth.write_stream(
        "gestures/wave/a_1.mkv", synth.perform("wave", seed=1), scene, **film
    ).unlink()
    synth.write_stream("stream.mkv", synth.perform("wave", seed=2), scene, **film)
    for page in ["README.md", "docs/python.md"]:
        for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
            exec(code, {})
            assert capsys.readouterr().out.startswith("wave ")


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
