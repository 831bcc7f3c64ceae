"""The ways of teaching, testing and scoring that the cases share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.bench import DEFAULTS, Bench
from benchmarks.clips import Clip
from benchmarks.findings import Confusion, Failure, Figure, Findings
from gestrel import Model, Verdict
from gestrel.analysis.scoring import Score, score_events
from gestrel.model.recipe import Recipe

TWELVE = (
    "swipe-left", "swipe-right", "wave", "clap", "throw", "arm-cross", "draw-x", "draw-circle-cw",
    "draw-triangle", "boxing", "push", "knock",
)  # fmt: skip
"""The UTD actions that are taught for streams."""
ARMS = ("attention", "right", "left", "greeting", "shrug", "stop")
"""The IRI gestures that do not hang on the fingers."""
IRI = (*ARMS, "back", "come", "continue", "no", "slowdown", "turnback", "yes")
EITHER_HAND = tuple(label for label in IRI if label not in ("left", "right"))
IRI_RECIPE = Recipe(either_hand=EITHER_HAND)

Answers = list[tuple[Clip, Verdict]]
"""Each tested clip with its verdict. An unusable clip has no label, which is wrong."""


def by_person(clips: Sequence[Clip]) -> Iterator[tuple[list[Clip], list[Clip]]]:
    """For each person: their own clips, and everyone else's."""
    for person in sorted({clip.person for clip in clips}):
        yield [c for c in clips if c.person == person], [c for c in clips if c.person != person]


def strangers(
    bench: Bench,
    clips: Sequence[Clip],
    recipe: Recipe = DEFAULTS,
    *,
    tested_as: Callable[[Clip], Clip] = lambda clip: clip,
) -> Answers:
    """Leave one person out."""
    answers: Answers = []
    for own, others in by_person(clips):
        answers += classified(bench, bench.teach(others, recipe), map(tested_as, own))
    return answers


def classified(
    bench: Bench, model: Model, clips: Iterable[Clip], only: Sequence[str] | None = None
) -> Answers:
    return [(clip, bench.classify(model, clip, only)) for clip in clips]


def share_right(answers: Answers) -> float:
    return sum(clip.label == said.label for clip, said in answers) / len(answers)


def accuracy(answers: Answers, goal: float | None = None, name: str = "accuracy") -> Findings:
    yield Figure(f"{name} ({len(answers)} clips)", share_right(answers), least=goal)
    yield from acceptance(answers)
    if len(people := sorted({clip.person for clip, _ in answers})) > 1:
        apart = [(clip, said) for clip, said in answers if clip.person == people[-1]]
        yield Figure(f"  {people[-1]} alone, who is kept out of choices", share_right(apart))
    for clip, said in answers:
        if said.label != clip.label:
            cause = f"taken for {said.label}" if said.label else "nobody found, or no movement"
            yield Failure(clip.name, cause)


def acceptance(answers: Answers) -> Findings:
    """What a user experiences."""
    accepted = [clip.label == said.label for clip, said in answers if said.accepted]
    yield Figure("  right and accepted", accepted.count(True) / len(answers))
    yield Figure("  wrong and accepted", accepted.count(False) / len(answers))


def confusion(answers: Answers) -> Confusion:
    return Confusion(Counter((clip.label, said.label) for clip, said in answers))


def loss(before: Answers, after: Answers, points: float, name: str) -> Findings:
    """The accuracy on edited clips, which may be `points` below that on the originals."""
    yield Figure("as recorded", share_right(before))
    yield from accuracy(after, share_right(before) - points / 100, name)


def spotted(bench: Bench, trials: Iterable[tuple[Model, Clip]]) -> tuple[Score, list[Failure]]:
    """Spot in each stream with its model. Gestures that the model was not taught are no targets."""
    total, failures = Score(), []
    for model, stream in trials:
        targets = [span for span in stream.spans if span.label in model.labels]
        score = score_events(bench.spot(model, stream), targets, stream.duration)
        total += score
        for event in score.false:
            middle = (event.start + event.end) / 2
            during = "".join(f" in {s.label}" for s in stream.spans if s.start <= middle < s.end)
            cause = f"false {event.label} ({event.confidence:.2f}) at {middle:.1f} s{during}"
            failures.append(Failure(stream.name, cause))
        failures += [
            Failure(stream.name, f"missed {s.label} at {s.start:.1f} s") for s in score.missed
        ]
    return total, failures


def spotting(
    bench: Bench,
    trials: Iterable[tuple[Model, Clip]],
    goal: float,
    name: str = "F1",
    *,
    longest_delay: float | None = None,
) -> Findings:
    score, failures = spotted(bench, trials)
    yield Figure(f"{name} ({len(score.hits + score.missed)} gestures)", score.f1, "{:.3f}", goal)
    yield Figure("  precision", score.precision)
    yield Figure("  recall", score.recall)
    yield Figure("  false events a minute", score.false_per_minute, "{:.2f}")
    yield Figure("  median delay", score.delay, "{:.2f} s", most=longest_delay)
    yield from failures


def silence(
    bench: Bench, trials: Iterable[tuple[Model, Clip]], name: str, *, most: float = 0
) -> Findings:
    """Events a minute in footage that shows no gesture."""
    score, failures = spotted(bench, trials)
    title = f"{name}: events a minute ({len(score.false)} in {score.duration:.0f} s)"
    yield Figure(title, score.false_per_minute, "{:.2f}", most=most)
    yield from failures
