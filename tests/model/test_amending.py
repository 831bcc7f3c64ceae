"""Adding one example to a fitted model gives the verdicts that learning it would."""

from dataclasses import replace

import pytest

from gestrel.core.frame import Kind
from gestrel.model.amending import amended
from gestrel.model.training import learn


def heard(model, examples):
    verdicts = (model.classify_track(example.track, Kind.DEPTH) for example in examples)
    return [verdict.label if verdict.accepted else None for verdict in verdicts]


@pytest.mark.parametrize(
    ("shown", "label", "before", "after"),
    [("clap", "wave", None, "wave"), ("push", "_other", "push", None)],
)
def test_it_changes_the_verdict_on_that_movement_alone(stage, shown, label, before, after):
    model, example = stage.model("wave", "push"), replace(stage.example(shown, 2), label=label)
    tried = [example, stage.example("wave", 0), stage.example("push", 0), stage.example("expand")]
    relearned = learn([example], Kind.DEPTH, model.recipe, model)
    assert heard(amended(model, example, Kind.DEPTH), tried) == [after, "wave", "push", None]
    assert heard(relearned, tried) == [after, "wave", "push", None]
    assert heard(model, tried) == [before, "wave", "push", None]


def test_a_new_gesture_waits_to_be_learned(stage):
    model = stage.model("wave", "push")
    assert amended(model, stage.example("clap", 2), Kind.DEPTH) is model
