"""Measuring how well gestures are recognised in recordings that did not teach them."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from gestrel.analysis.folds import people_of, takes_of
from gestrel.analysis.material import Clip, clips_in, examples_in, spans_in
from gestrel.analysis.readings import Reading, events_in, read_through
from gestrel.analysis.results import Evaluation, Trial
from gestrel.analysis.scoring import score_events
from gestrel.core.errors import DataError, GestrelError, SourceError
from gestrel.core.event import Event
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.methods.registry import method_named
from gestrel.model.dataset import Dataset, read_dataset
from gestrel.model.examples import Example
from gestrel.model.labels import known_labels
from gestrel.model.material import names_model
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.model.training import labels_in, learn
from gestrel.parallel.jobs import as_done, in_order, is_spread, process_lost
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Recording, find_recordings

Path = str | os.PathLike[str]

TRAINING_SHARE = 0.2
"""Of the progress that is reported. The rest is tracking."""

log = logging.getLogger("gestrel")


def evaluate(
    data: Path | Iterable[Path],
    *,
    model: Model | None = None,
    method: str | None = None,
    settings: Mapping[str, object] | None = None,
    either_hand: str | Iterable[str] = (),
    reference: tuple[float, float] | None = None,
    progress: Callable[[float, float], None] = lambda done, total: None,
    on_error: Callable[[GestrelError], None] | None = None,
    **camera: Any,
) -> Evaluation:
    """Test `model` on labelled recordings; without one, train on some and test on the rest.

    Clips are tested leaving out one person at a time, or one take if names do not mark people. Long
    recordings are tested by what all the clips teach, or by each other if there are no such clips.
    The other arguments are those of `gestrel.train`.
    """
    paths = [data] if isinstance(data, str | os.PathLike) else list(data)
    for path in filter(names_model, paths):
        log.warning("%s is left out. To test a model, give it with --model.", path)
    recordings = find_recordings([path for path in paths if not names_model(path)] or paths)
    if model:
        recipe = model.recipe
    else:
        either_hand = known_labels(either_hand, labels_in(recordings))
        recipe = Recipe(method_named(method or "elastic", settings), either_hand, reference)
    test = _Test(recipe, camera, len(recordings), progress, on_error)
    short = [recording for recording in recordings if recording.label]
    long = [recording for recording in recordings if not recording.label]
    shown = Counter(recording.label for recording in short if recording.label != OTHER)

    with one_core():
        if model:
            test.given_model(model, short, long)
        elif shown and (long or max(shown.values()) > 1):
            test.taught_by_clips(short, long)
        elif len(long) > 1:
            test.taught_by_each_other(short, long)
        elif long:
            test.taught_by_own_spans(short, long[0])
    if test.unread == len(recordings) and not test.result.scores:
        raise DataError("data", "holds no recording that can be read", "See the causes above")
    if not (test.result.trials or test.result.scores):
        remedy = "Add a second example of each gesture or a long recording, or test a --model"
        raise DataError(recordings[0].path, "leaves nothing to test on once it is learned", remedy)
    return test.finish()


class _Test:
    """One evaluation as it goes on. Each public method is a way to arrange it."""

    def __init__(
        self,
        recipe: Recipe,
        camera: Mapping[str, Any],
        recordings: int,
        progress: Callable[[float, float], None],
        on_error: Callable[[GestrelError], None] | None,
    ) -> None:
        self.result = Evaluation(recipe.method.name)
        self._recipe, self._camera, self._on_error = recipe, camera, on_error
        self._progress, self._done, self._total = progress, 0.0, recordings / (1 - TRAINING_SHARE)
        self.unread = 0
        self._kind: Kind | None = None
        self._untaught: set[str] = set()

    def given_model(
        self, model: Model, short: Sequence[Recording], long: Sequence[Recording]
    ) -> None:
        self.result.notes.append("The model was tested as it is.")
        for recording in short[:1]:
            with suppress(SourceError):  # reported below; this is to refuse the wrong kind early
                model.open(recording.path, **self._camera).close()
        taught = {example.name for example in model.examples}
        if seen := sum(f"{r.path.parent.name}/{r.path.name}" in taught for r in short):
            self.result.notes.append(
                f"Its own examples have the same names as {seen} of the clips. "
                "If they are the same clips, the result flatters it."
            )
        for clip in clips_in(self._read(short, model), short):
            self._classify(model, replace(clip, label=self._as_taught(model, clip.label)))
        self._spot_in_files(model, long)

    def taught_by_clips(self, short: Sequence[Recording], long: Sequence[Recording]) -> None:
        clips = clips_in(self._read(short), short)
        if max(Counter(clip.label for clip in clips if clip.label != OTHER).values()) > 1:
            self._cross_validate(clips, people_of(short))
        else:
            self.result.notes.append("The clips were not tested: each gesture has only one.")
        if long and (model := self._learn(e for clip in clips for e in clip.examples)):
            self.result.notes.append("The long recordings were tested by a model of all the clips.")
            self._spot_in_files(model, long)

    def taught_by_own_spans(self, others: Sequence[Recording], recording: Recording) -> None:
        self.result.notes.append("With only one long recording, its spans were treated as clips.")
        spans = spans_in(self._read([recording]))
        self._cross_validate([*spans, *clips_in(self._read(others), others)], None)

    def taught_by_each_other(self, others: Sequence[Recording], long: Sequence[Recording]) -> None:
        people = people_of(long)
        folds = people or takes_of([""] * len(long))
        self.result.notes.append(
            f"The long recordings were tested leaving out one person at a time, of {len({*folds})}."
            if people
            else f"The long recordings were tested in {len({*folds})} groups, each by the others."
        )
        background = [example for _, example in self._read(others).examples]
        tracked = list(zip(long, self._read_through(long), strict=True))
        examples = [list(examples_in(recording, read.moments)) for recording, read in tracked]
        for fold in self._in_turn(folds):
            rest = [e for f, own in zip(folds, examples, strict=True) if f != fold for e in own]
            if model := self._learn([*rest, *background]):
                for its_fold, (recording, read) in zip(folds, tracked, strict=True):
                    if its_fold == fold:
                        events = events_in(read.moments, model, read.kind) if read.kind else []
                        self._score(model, recording, events, read.seconds)

    def finish(self) -> Evaluation:
        if self._untaught:
            self.result.notes.append(
                "Where the model had no example of it, each of these counted as no gesture: "
                f"{', '.join(sorted(self._untaught))}."
            )
        return self.result

    def _cross_validate(self, clips: Sequence[Clip], people: Sequence[str] | None) -> None:
        folds = people or takes_of([clip.label for clip in clips])
        self.result.notes.append(
            f"The clips were tested leaving out one person at a time, of {len({*folds})}."
            if people
            else "The clips were tested leaving out one take at a time, since their names do not "
            "mark several people. Expect less from someone new."
        )
        for fold in self._in_turn(folds):
            rest = [clip for f, clip in zip(folds, clips, strict=True) if f != fold]
            if model := self._learn(example for clip in rest for example in clip.examples):
                for clip in (clip for f, clip in zip(folds, clips, strict=True) if f == fold):
                    # A clip that is unusable counts as wrong, whatever was taught.
                    label = self._as_taught(model, clip.label) if clip.examples else clip.label
                    self._classify(model, replace(clip, label=label))

    def _classify(self, model: Model, clip: Clip) -> None:
        if clip.label == OTHER and clip.problem:
            return  # rejecting what could not be read is no merit
        verdict = model.classify_track(clip.track, self._kind or Kind.DEPTH)
        self.result.trials.append(Trial(clip.source, clip.label, verdict, clip.problem))

    def _spot_in_files(self, model: Model, long: Sequence[Recording]) -> None:
        for recording, reading in zip(long, self._read_through(long, model), strict=True):
            self._score(model, recording, reading.events, reading.seconds)

    def _score(
        self, model: Model, recording: Recording, events: Sequence[Event], seconds: float
    ) -> None:
        spans = [replace(s, label=self._as_taught(model, s.label)) for s in recording.spans or ()]
        self.result.scores[str(recording.path)] = score_events(events, spans, seconds)

    def _as_taught(self, model: Model, label: str) -> str:
        """The model's spelling of a label, or `_other` if it does not know the gesture."""
        for known in (*model.labels, OTHER):
            if known.casefold() == label.casefold():
                return known
        self._untaught.add(label)
        return OTHER

    def _learn(self, examples: Iterable[Example]) -> Model | None:
        examples = list(examples)
        if self._kind is None or all(example.label == OTHER for example in examples):
            return None
        return learn(examples, self._kind, self._recipe)

    def _read(self, recordings: Sequence[Recording], model: Model | None = None) -> Dataset:
        dataset = read_dataset(
            recordings,
            (model or self._recipe).sampler,
            CameraSettings(**self._camera),
            prefer=model.preferred_kind if model else None,
            progress=lambda done, _: self._progress(self._done + done, self._total),
        )
        self._done += len(recordings)
        if dataset.kind:
            self._note_kind(recordings[0], dataset.kind)
        for error in dataset.errors:
            self._report(error)
        return dataset

    def _read_through(
        self, long: Sequence[Recording], model: Model | None = None
    ) -> Iterator[Reading]:
        def advance(share: float) -> None:
            self._progress(self._done + share, self._total)

        read = partial(
            read_through,
            recipe=self._recipe,
            camera=self._camera,
            model=model,
            progress=None if is_spread(long) else advance,
        )
        readings = in_order(as_done(read, long, lambda r: Reading(error=process_lost(r.path))))
        for recording, reading in zip(long, readings, strict=True):
            if reading.kind:
                self._note_kind(recording, reading.kind)
            if reading.error:
                self._report(reading.error)
            self._done += 1
            advance(0)
            yield reading

    def _note_kind(self, recording: Recording, kind: Kind) -> None:
        if self._kind not in (None, kind):
            cause = f"holds {kind}, but the recordings before it hold {self._kind}"
            raise DataError(recording.path, cause, "Evaluate each kind on its own")
        self._kind = kind

    def _in_turn(self, folds: Sequence[str]) -> Iterable[str]:
        distinct = list(dict.fromkeys(folds))
        for fold in distinct:
            self._progress(self._done, self._total)
            yield fold
            self._done += self._total * TRAINING_SHARE / len(distinct)

    def _report(self, error: GestrelError) -> None:
        if self._on_error is None:
            raise error
        self.unread += 1
        self._on_error(error)
