import json
import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gestrel import synth
from gestrel.core.frame import Kind
from gestrel.model.model import Model
from gestrel.sources import open_source
from gestrel.studio import Studio
from tests.web.client import Client, wait_until

FPS = 10
FILM = {"kind": "depth", "fps": FPS, "size": (240, 180)}


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    """Clips of one person, such as `wave_1.mkv`."""
    folder, scene = tmp_path_factory.mktemp("films"), synth.Scene.random(0, room=False)
    for label, takes in {"wave": 3, "point-left": 1, "clap": 1}.items():
        for take in range(1, takes + 1):
            performance = synth.perform(label, seed=take)
            synth.write_stream(folder / f"{label}_{take}.mkv", performance, scene, **FILM).unlink()
    hurried = synth.perform(["clap", "push", "pull-down", "expand"], seed=1, pause=0.05)
    synth.write_stream(folder / "hurried.mkv", hurried, scene, **FILM)
    return folder


@pytest.fixture
def root(tmp_path):
    return tmp_path / "gestures"


@pytest.fixture
def taught(root, films):
    """The folder, with two takes of wave and one of point."""
    for label, clip, take in [("wave", "wave", 1), ("wave", "wave", 2), ("point", "point-left", 1)]:
        (root / label).mkdir(parents=True, exist_ok=True)
        shutil.copy(films / f"{clip}_{take}.mkv", root / label / f"ann_{take}.mkv")
    return root


class Rig(Client):
    """A studio whose camera is files. Its time passes only as a test plays them."""

    def __init__(self, studio, films):
        super().__init__(studio.server.url)
        self.studio, self.root, self._films = studio, studio.folder.root, films
        self.time, self._resting = 0.0, self.frames("wave_1")[0]

    @property
    def moments(self):
        return self.studio.pipeline.watch.moments

    def actions(self):
        return self.studio.bindings.follow(self.studio.labels)["actions"]

    def frames(self, film):
        with open_source(self._films / f"{film}.mkv") as source:
            return list(source)

    def show(self, frames):
        for frame in frames:
            self.time += 1 / FPS
            self.studio.see(replace(frame, time=self.time))
            self._resting = frame

    def rest(self, seconds):
        self.show([self._resting] * round(seconds * FPS))

    def perform(self, film):
        self.show(self.frames(film))
        self.rest(1.2)

    def miss(self, films):
        """Perform them while the model's thresholds are out of reach."""
        trainer = self.studio.trainer
        model = trainer.course.model
        taught = model.taught[self.studio.kind]
        strict = replace(taught, shifts=dict.fromkeys(model.labels, 9.0), variant_shift=9.0)
        trainer.stand_in(Model(model.recipe, {self.studio.kind: strict}))
        self.rest(0.5)
        for film in films:
            self.perform(film)
        trainer.stand_in(model)

    def takes(self):
        return list(self.studio.folder.recordings())

    def wait_for_takes(self, *names):
        wait_until(lambda: self.takes() == list(names))

    def model(self):
        self.studio.trainer.refresh()
        return self.studio.trainer.settled().model


@pytest.fixture
def start(root, films):
    """Opens the studio on the folder as it then is."""

    def start(kind=Kind.DEPTH):
        rig = Rig(stack.enter_context(Studio(root, kind)), films)
        rig.model()
        return rig

    with ExitStack() as stack:
        yield start


@pytest.fixture
def hook():
    """A web server that notes what is posted to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.url = [], f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def full_disk():
    """Within `with full_disk():`, the system refuses to let any file grow past a few bytes."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def full():
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return full
