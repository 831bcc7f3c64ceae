from html.parser import HTMLParser
from pathlib import Path

import pytest

from gestrel.analysis.evaluation_report import report
from gestrel.analysis.folds import people_of, takes_of
from gestrel.analysis.results import Evaluation, Trial
from gestrel.analysis.scoring import Score
from gestrel.core.event import Verdict
from gestrel.core.span import Span
from gestrel.sources import Recording


def recordings(names):
    paths = map(Path, names.split())
    return [Recording(p, p.parent.name, None, *p.name.partition("_")[::2]) for p in paths]


@pytest.mark.parametrize(
    ("names", "people"),
    [
        ("wave/ann_1 wave/bob_1 clap/Ann_1 clap/bob_1", ["ann", "bob", "ann", "bob"]),
        ("wave/ann wave/bob _other/typing _other/bob_1", ["ann", "bob", "ann", "bob"]),
        ("wave/wave_1 wave/wave_2 clap/clap_1 clap/clap_2", None),
        ("wave/IMG_1 wave/IMG_2", None),
        ("wave/take1 wave/take2 clap/take1 clap/take2", None),
        ("wave/ann_1 wave/ann_2 clap/bob_1 clap/bob_2", None),
    ],
)
def test_names_mark_people_only_if_several_show_the_same_gestures(names, people):
    assert people_of(recordings(names)) == people


def test_takes_are_dealt_within_each_gesture():
    assert takes_of(["a", "a", "b", "a", "b"]) == ["0", "1", "0", "2", "1"]


def test_a_rejected_best_match_is_accurate_but_listed_after_the_wrong_ones():
    trials = [
        Trial("a", "wave", Verdict("wave", False, 0.4)),
        Trial("b", "wave", Verdict("clap", True, 0.6)),
        Trial("c", "_other", Verdict("wave", False, 0.1)),
    ]
    evaluation = Evaluation("elastic", trials=trials)
    assert (evaluation.accuracy, evaluation.accepted_accuracy) == (0.5, 0)
    assert [trial.source for trial in evaluation.failures] == ["b", "a"]
    assert evaluation.confusion == {"wave": {"wave": 1, "clap": 1}, "_other": {None: 1}}


def test_labels_and_names_stay_text_in_the_report():
    def tags(text):
        found = []
        parser = HTMLParser()
        parser.handle_starttag = lambda tag, given: found.append((tag, list(dict(given))))
        trial = Trial(text, text, Verdict(text + "2", True, 0.9))
        score = Score(missed=(Span(0, 1, text),), duration=2)
        parser.feed(report(Evaluation("elastic", [text], [trial], {text: score})))
        return found

    assert tags('" lang="x"><u>&') == tags("wave")
