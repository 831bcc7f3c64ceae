import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.analysis.scoring import Score, score_events
from gestrel.core.event import Event
from gestrel.core.span import Span


def event(label, start, end):
    return Event(label, start, end, end + 0.5, 0.9, None)


def test_an_event_needs_the_right_label_and_its_midpoint_in_an_unclaimed_span():
    spans = [Span(1, 3, "wave"), Span(5, 7, "clap"), Span(8, 9, "_other")]
    right, repeat = event("wave", 0, 2.75), event("wave", 2, 3)
    mislabelled, late = event("wave", 5, 7), event("clap", 6.5, 8)
    score = score_events([repeat, right, mislabelled, late], spans, 30)
    assert score.hits == ((right, spans[0]),)
    assert score.false == (repeat, mislabelled, late)
    assert score.missed == (spans[1],)
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 4, 1 / 2, 1 / 3))
    assert (score.false_per_minute, score.delay) == (6, 0.25)


def test_a_share_of_nothing_is_none():
    score = Score()
    assert {score.precision, score.recall, score.f1, score.false_per_minute, score.delay} == {None}


stretches = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 9), st.integers(1, 3)))


@settings(derandomize=True, deadline=None)
@given(stretches, stretches)
def test_every_event_and_span_counts_once_and_scores_add_up(found, true):
    events = [event(label, start, start + length) for label, start, length in found]
    spans = [Span(start, start + length, label) for label, start, length in true]
    score = score_events(events, spans, 12)
    assert len(score.hits) + len(score.false) == len(events)
    assert len(score.hits) + len(score.missed) == len(spans)
    twice = score + score
    assert (twice.f1, twice.false_per_minute) == (score.f1, score.false_per_minute)
