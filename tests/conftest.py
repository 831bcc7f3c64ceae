import functools
import signal

import pytest

from gestrel import synth
from gestrel.core.frame import Kind
from gestrel.methods.registry import method_named
from gestrel.model.examples import Example, main_track, samples_of
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn

pytest_plugins = ["tests.browser", "tests.commands", "tests.programs"]

# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Stage:
    """Films the synthetic figure, and teaches models from takes that are tracked only once."""

    def film(self, labels, *, seed=0, room=2, kind="depth", fps=15, scene=None, **manner):
        """The frames and the true spans of one performance."""
        performance = synth.perform(labels, seed=seed, **manner)
        frames = synth.render(performance, scene or synth.Scene.random(room), kind=kind, fps=fps)
        return frames, performance.spans

    @functools.cache  # noqa: B019 (there is one stage)
    def example(self, label, take=0, *, method="elastic", kind="depth", **manner):
        frames, _ = self.film(label, seed=100 + take, room=take, kind=kind, **manner)
        sampler = Recipe(method_named(method)).sampler(Kind(kind))
        return Example(label, f"{label}/{take}", main_track(samples_of(frames, sampler)))

    @functools.cache  # noqa: B019
    def model(self, *labels, takes=2, method="elastic", kind="depth", either_hand=(), **manner):
        examples = [
            self.example(label, take, method=method, kind=kind, **manner)
            for label in labels
            for take in range(takes)
        ]
        return learn(examples, Kind(kind), Recipe(method_named(method), either_hand))

    def watch(self, model, frames, **options):
        spotter = model.spotter(**options)
        return [event for frame in frames for event in spotter.push_frame(frame)] + spotter.flush()

    def spot(self, model, labels, **manner):
        """The labels that the model reports while the figure performs `labels`."""
        return [event.label for event in self.watch(model, self.film(labels, **manner)[0])]


@pytest.fixture(scope="session")
def stage():
    return Stage()
