from dataclasses import replace

import numpy as np
import pytest

from gestrel import synth
from gestrel.core.frame import Kind
from gestrel.model.examples import main_track, samples_of
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.motion.activity import activity
from gestrel.motion.edits import backwards, joined
from gestrel.motion.phases import opening

LABELS = ("wave", "swipe-left", "swipe-right", "clap", "point-right", "move-left")


@pytest.fixture
def model(stage):
    return stage.model(*LABELS)


def labels_in(track, model):
    stream = model.event_stream(Kind.DEPTH)
    events = [event for sample in track.samples() for event in stream.update(sample.time, [sample])]
    return [event.label for event in events + stream.flush()]


def test_each_performance_gives_one_prompt_event_inside_its_span(stage):
    frames, spans = stage.film(LABELS)
    events = stage.watch(stage.model(*LABELS, takes=4), frames)
    assert [event.label for event in events] == list(LABELS)
    for event, span in zip(events, spans, strict=True):
        assert span.start < (event.start + event.end) / 2 < span.end
        assert event.end <= event.decided < span.end + 0.6
        assert 0.5 <= event.confidence <= 1


def test_colour_is_spotted_too(stage):
    model = stage.model("wave", "point-right", kind="colour")
    labels = ["point-right", "touch-face", "wave"]
    assert stage.spot(model, labels, kind="colour") == ["point-right", "wave"]


def test_untaught_movement_gives_no_event(stage, model):
    labels = ["drink", "touch-face", "fold-arms", "pick-up", "raise-arm", "sit-down"]
    assert stage.spot(model, labels) == []


@pytest.mark.parametrize("speed", [0.6, 1.5])
def test_pace_does_not_matter(stage, model, speed):
    assert stage.spot(model, ["swipe-left", "wave"], speed=speed) == ["swipe-left", "wave"]


@pytest.mark.parametrize("fps", [10, 30, 60])
def test_frame_rate_does_not_matter(stage, model, fps):
    assert stage.spot(model, ["swipe-right", "wave"], fps=fps) == ["swipe-right", "wave"]


def test_dropped_frames_do_not_matter(stage, model):
    random = np.random.default_rng(0)
    frames = (f for f in stage.film(["wave", "swipe-left"], fps=20)[0] if random.random() > 0.25)
    assert [event.label for event in stage.watch(model, frames)] == ["wave", "swipe-left"]


@pytest.mark.parametrize("kind", ["depth", "colour"])
def test_pictures_that_are_sent_twice_do_not_matter(stage, kind):
    slow = stage.film(["point-right", "wave"], kind=kind, fps=10)[0]
    padded = (replace(f, time=f.time + late) for f in slow for late in (0, 0.05))
    events = stage.watch(stage.model("wave", "point-right", kind=kind), padded)
    assert [event.label for event in events] == ["point-right", "wave"]


@pytest.mark.parametrize("cycles", [2, 8, 30])
def test_a_repeated_motion_is_one_event(stage, model, cycles):
    assert stage.spot(model, "wave", repeats=cycles) == ["wave"]


def test_a_wave_that_goes_on_is_reported_while_it_lasts_and_once(stage, model):
    frames, (span,) = stage.film("wave", repeats=50)
    (event,) = stage.watch(model, frames)
    assert event.decided < span.start + 7 < span.end - 8


@pytest.mark.parametrize("labels", [["clap", "clap"], ["swipe-left", "swipe-right", "swipe-right"]])
def test_hands_that_drop_and_rise_with_no_lull_part_two_gestures(stage, model, labels):
    hurried = []
    for label in labels:
        track = stage.example(label, 2).track
        busy = np.flatnonzero(activity(track) > 0.25 * activity(track).max())
        hurried.append(track.rows(slice(busy[0] - 1, busy[-1] + 1)))
    assert labels_in(joined(hurried), model) == labels


@pytest.mark.parametrize("taught", [("swipe-left",), ("swipe-left", "swipe-right")])
def test_retracing_a_swipe_is_still_one_swipe(stage, taught):
    out = opening(stage.example("swipe-left", 4).track)
    assert labels_in(joined([out, backwards(out)]), stage.model(*taught, takes=4)) == ["swipe-left"]


def test_a_gesture_backwards_is_not_that_gesture(stage):
    track = stage.example("pull-down").track
    assert labels_in(backwards(track), stage.model("pull-down")) == []


def test_walking_off_afterwards_is_no_part_of_an_example(stage, model):
    frames, (span,) = stage.film(["clap", "walk-past"])
    track = main_track(samples_of(frames, model.recipe.sampler(Kind.DEPTH)))
    assert track.times[0] < span.start and span.end - 0.3 < track.times[-1] < span.end + 2
    verdict = model.classify_track(track, Kind.DEPTH)
    assert (verdict.label, verdict.accepted) == ("clap", True)


def test_a_tight_clip_keeps_both_halves_of_a_gesture_with_a_rest_in_it(stage):
    both = joined([stage.example("clap").track, stage.example("wave").track])
    tight = both.rows(slice(np.argmax(activity(both) > 0.2) - 1, None))
    assert len(main_track(tight.samples())) == len(tight)


def test_two_waves_with_a_rest_between_are_two_events(stage, model):
    assert stage.spot(model, ["wave", "wave"]) == ["wave", "wave"]


def test_a_hold_is_reported_while_it_lasts_and_not_again(stage, model):
    frames, (span,) = stage.film("point-right", hold=4)
    (event,) = stage.watch(model, frames)
    assert event.label == "point-right"
    assert event.decided < span.end - 2


def test_a_gesture_taught_as_a_hold_may_be_performed_with_a_return(stage):
    model = stage.model("point-right", "raise-arm", takes=4, returns=False)
    assert stage.spot(model, ["raise-arm", "point-right"], hold=0) == ["raise-arm", "point-right"]


def test_a_gesture_that_begins_like_another_is_not_cut_short(stage, model):
    assert stage.spot(model, ["move-left", "point-right"]) == ["move-left", "point-right"]


@pytest.mark.parametrize("hold", [0, 1.5])
def test_bringing_the_arm_back_is_not_the_opposite_swipe(stage, model, hold):
    assert stage.spot(model, ["swipe-left"] * 2, hold=hold) == ["swipe-left"] * 2


@pytest.mark.parametrize("chain", [["wave", "clap"], ["clap", "wave", "swipe-left"]])
def test_chained_gestures_need_no_rest_between(stage, chain):
    assert stage.spot(stage.model(*LABELS, takes=4), chain, pause=0) == chain


def test_the_other_hand_counts_only_when_asked(stage):
    assert stage.spot(stage.model("wave"), "wave", hand="left") == []
    assert stage.spot(stage.model("wave", either_hand=("wave",)), "wave", hand="left") == ["wave"]


def test_a_false_event_can_be_taught_away(stage):
    waves, knock = [stage.example("wave")], stage.example("knock")
    before = learn(waves, Kind.DEPTH, Recipe())
    after = learn([*waves, replace(knock, label="_other")], Kind.DEPTH, Recipe())
    verdicts = [model.classify_track(knock.track, Kind.DEPTH) for model in (before, after)]
    assert verdicts[1].confidence < min(verdicts[0].confidence, 0.05)
    assert stage.spot(after, "wave") == ["wave"]


def test_sensitivity_moves_the_threshold(stage, model):
    assert stage.watch(model, stage.film("wave")[0], sensitivity=1e-6) == []
    assert stage.watch(model, stage.film("knock")[0], sensitivity=1e9) != []


def test_only_hides_other_gestures_without_renaming_them(stage, model):
    events = stage.watch(model, stage.film(["move-left", "wave"])[0], only="swipe-left,WAVE")
    assert [event.label for event in events] == ["wave"]


def test_losing_the_person_halfway_is_no_gesture(stage, model):
    frames, (span,) = stage.film("swipe-left")
    lost = span.start + 0.3 * (span.end - span.start)
    blanked = (replace(f, image=0 * f.image) if lost < f.time < span.end else f for f in frames)
    assert stage.watch(model, blanked) == []


@pytest.mark.parametrize("kind", ["depth", "colour"])
def test_cuts_and_light_switches_are_no_gesture(stage, kind):
    scenes = [synth.Scene.random(3, light="switched"), synth.Scene.random(4, nobody=True)]
    shots = [stage.film("stand", kind=kind, scene=scene)[0] for scene in [*scenes, None]]
    frames = (replace(f, time=i / 15) for i, f in enumerate(f for shot in shots for f in shot))
    assert stage.watch(stage.model("wave", "point-right", kind=kind), frames) == []


def test_time_that_stalls_or_jumps_back_is_no_gesture(stage, model):
    frames = list(stage.film("stand")[0])
    times = [0, 0, 0.1, 0.2, 0.1, 0.1, 5, 0.3, 0.4]
    assert (
        stage.watch(model, [replace(f, time=t) for f, t in zip(frames, times, strict=False)]) == []
    )


def test_measures_say_which_hand_moved_how_far_and_which_way(stage, model):
    swipe, clap = stage.watch(model, stage.film(["swipe-left", "clap"], hand="right")[0])
    assert (swipe.measures.hand, swipe.measures.heading) == ("right", "left")
    assert swipe.measures.direction.value == pytest.approx(180, abs=30)
    assert swipe.measures.extent.unit == "m"
    assert 0.5 < swipe.measures.extent.value < 1.3
    assert 1 < swipe.measures.peak_speed.value < 5
    assert clap.measures.hand == "both"


def test_the_direction_of_pointing_is_where_the_hand_points(stage, model):
    (event,) = stage.watch(model, stage.film("point-right")[0])
    assert event.measures.heading == "right"
