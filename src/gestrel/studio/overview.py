"""A course as the page lists it, and what to record next."""

from collections import Counter
from typing import Any

from gestrel.core.span import OTHER
from gestrel.model.advice import Advice
from gestrel.studio.material import SYNTHETIC_PERSON
from gestrel.studio.teacher import Course, Take

ENOUGH_TAKES = 3
"""With fewer, training cannot tell an odd take from a usual one."""


def overview(course: Course) -> dict[str, Any]:
    advice = _advice(course)
    odd = {each.example: each.message for each in advice if each.example}
    groups: dict[str, list[dict[str, Any]]] = {}
    for take in course.takes:
        if label := take.recording.label:
            groups.setdefault(label, []).append(_row(take, odd.get(take.name)))
    return {
        "gestures": [{"label": label, "takes": takes} for label, takes in groups.items()],
        "tables": [_row(take, None) for take in course.takes if not take.recording.label],
        "labels": course.model.labels if course.model else (),
        "advice": advice,
        "fault": course.fault,
        "next": next_step(course),
    }


def next_step(course: Course) -> dict[str, Any] | None:
    """The recording that would help most: a sentence, and the label and number of its takes."""
    usable = Counter(
        label for take in course.takes for label, _ in {(e.label, e.name) for e in take.examples}
    )
    labels = {take.recording.label or OTHER for take in course.takes} | set(usable)
    if not (gestures := sorted(labels - {OTHER}, key=lambda label: (usable[label], label))):
        return None
    if (lacking := ENOUGH_TAKES - usable[gestures[0]]) > 0:
        text = f"Record {lacking} more of {gestures[0]}, so that Gestrel sees how it varies."
        return {"text": text, "label": gestures[0], "takes": lacking}
    if OTHER not in labels:
        text = "Record anything else: sit, talk, drink and fidget, so that those are passed over."
        return {"text": text, "label": OTHER, "takes": ENOUGH_TAKES}
    for advice in _advice(course):
        label = min(advice.labels, key=usable.__getitem__)
        text = f"Record {label} again, the way that you mean to use it."
        return {"text": text, "label": label, "takes": 2}
    return None


def _advice(course: Course) -> list[Advice]:
    """The takes of a gesture that is only built in differ on purpose, so none of them is odd."""
    own = {t.recording.label for t in course.takes if t.recording.person != SYNTHETIC_PERSON}
    built_in = {take.recording.label for take in course.takes} - own
    advice = course.model.advice if course.model else ()
    return [each for each in advice if not (each.example and each.labels[0] in built_in)]


def _row(take: Take, oddity: str | None) -> dict[str, Any]:
    return {"name": take.name, "version": take.version, "warning": take.fault or oddity}
