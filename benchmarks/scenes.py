"""Spotting among neighbours, screens, flicker and shake, against the undisturbed streams."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from benchmarks import disturbances
from benchmarks.bench import Bench
from benchmarks.clips import Clip, joined
from benchmarks.findings import Case, Failure, Figure, Findings
from benchmarks.protocols import by_person
from benchmarks.robustness import GESTURES
from gestrel import Event, Model
from gestrel.analysis.scoring import Score, score_events
from gestrel.core.span import Span

REST = 1.0
"""Seconds between two clips."""
TOLERANCE = 0.03
"""Of F1, below that of the undisturbed streams."""

Trial = Callable[[Model, list[Clip], list[Clip]], Iterator[tuple[Clip, list[Event]]]]
"""From a model, the tested person's clips and the teachers': each stream with its events."""


def colour_stream(bench: Bench) -> Findings:
    """Three people teach `utd-colour`; spot in the fourth's clips, a second apart."""
    yield from _report(_scores(bench, _alone(bench)), 0.97)


def bystander(bench: Bench) -> Findings:
    """A still picture of someone half as large again stands beside the performer."""

    def trial(model: Model, own: list[Clip], others: list[Clip]) -> Iterator:
        clip = stream(own).edited(disturbances.beside_portrait, others[0])
        yield clip, bench.spot(model, clip)

    yield from _against_undisturbed(bench, trial)


def two_people(bench: Bench) -> Findings:
    """Two streams side by side at once. An event must be on its performer's side."""
    yield from _against_undisturbed(bench, _side_by_side(bench))


def two_people_depth(bench: Bench) -> Findings:
    """The same with those five actions of `utd-depth`."""
    yield from _against_undisturbed(bench, _side_by_side(bench), "utd-depth")


def flicker(bench: Bench) -> Findings:
    """Bands of ±10% brightness roll through the picture."""
    yield from _against_undisturbed(bench, _alone(bench, disturbances.flickering))


def shake(bench: Bench) -> Findings:
    """The picture sways by up to 7 pixels."""
    yield from _against_undisturbed(bench, _alone(bench, disturbances.swaying))


def television(bench: Bench) -> Findings:
    """A screen beside the performer's shoulder shows pans and cuts."""
    yield from _against_undisturbed(bench, _alone(bench, disturbances.beside_television))


def stream(clips: Sequence[Clip], *, turn: int = 0) -> Clip:
    """The clips in a seeded order that begins `turn` clips on, each followed by a rest."""
    order = clips[0].random().permutation(len(clips)).tolist()
    chosen = [clips[place] for place in order[turn:] + order[:turn]]
    rested = [
        replace(c.edited(disturbances.held, REST), duration=c.duration + REST) for c in chosen
    ]
    whole = joined(f"{clips[0].person}'s stream", rested)
    return replace(whole, spans=tuple(Span(s.start, s.end - REST, s.label) for s in whole.spans))


def _alone(bench: Bench, disturbance: Callable | None = None) -> Trial:
    def trial(model: Model, own: list[Clip], _: list[Clip]) -> Iterator:
        clip = stream(own).edited(disturbance) if disturbance else stream(own)
        yield clip, bench.spot(model, clip)

    return trial


def _side_by_side(bench: Bench) -> Trial:
    """Both are the tested person, so that the model knows neither."""

    def trial(model: Model, own: list[Clip], _: list[Clip]) -> Iterator:
        left, right = stream(own), stream(own, turn=len(own) // 2)
        both, first = left.edited(disturbances.side_by_side, right), next(left.frames())
        events, middle = bench.spot(model, both, people=2), first.image.shape[1] / 2
        # Positions are those of the file, which may be a mirror image.
        yield left, [e for e in events if (e.position[0] < middle) != first.mirrored]
        yield right, [e for e in events if (e.position[0] < middle) == first.mirrored]

    return trial


def _scores(bench: Bench, trial: Trial, folder: str = "utd-colour") -> dict[str, Score]:
    scores = {}
    for own, others in by_person(bench.clips(folder, GESTURES)):
        spotted = trial(bench.teach(others), own, others)
        each = (score_events(events, clip.spans, clip.duration) for clip, events in spotted)
        scores[own[0].person] = sum(each, Score())
    return scores


def _against_undisturbed(bench: Bench, trial: Trial, folder: str = "utd-colour") -> Findings:
    undisturbed = sum(_scores(bench, _alone(bench), folder).values(), Score()).f1
    yield Figure("F1, undisturbed", undisturbed, "{:.3f}")
    yield from _report(_scores(bench, trial, folder), undisturbed - TOLERANCE)


def _report(scores: dict[str, Score], goal: float) -> Findings:
    total, last = sum(scores.values(), Score()), max(scores)
    yield Figure(f"F1 ({len(total.hits + total.missed)} gestures)", total.f1, "{:.3f}", goal)
    yield Figure("  precision", total.precision)
    yield Figure("  recall", total.recall)
    yield Figure("  false events a minute", total.false_per_minute, "{:.2f}")
    yield Figure(f"  F1 of the last person, {last}", scores[last].f1, "{:.3f}")
    for person, score in scores.items():
        yield from (Failure(person, f"false {e.label} at {e.start:.1f} s") for e in score.false)
        yield from (Failure(person, f"missed {s.label} at {s.start:.1f} s") for s in score.missed)


CASES: dict[str, Case] = {
    "colour-stream": colour_stream,
    "bystander": bystander,
    "two-people": two_people,
    "two-people-depth": two_people_depth,
    "flicker": flicker,
    "shake": shake,
    "television": television,
}
