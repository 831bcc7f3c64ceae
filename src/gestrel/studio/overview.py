"""A course as the page lists it, and what to record next."""

from collections import Counter
from typing import Any

from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.sources.names import folded
from gestrel.studio import sorts
from gestrel.studio.teacher import Course, Take

ENOUGH_TAKES = 3
"""With fewer, training cannot tell an odd take from a usual one."""


def overview(course: Course, kind: Kind) -> dict[str, Any]:
    advice = course.model.advice if course.model else ()
    odd = {each.example: each.message for each in advice if each.example}
    groups: dict[str, list[dict[str, Any]]] = {g: [] for g in (*course.empty, *course.builtin)}
    for take in course.takes:
        if label := take.recording.label:
            groups.setdefault(label, []).append(_row(take, odd.get(take.name)))
    return {
        "gestures": [
            {"label": label, "takes": groups[label], "builtin": label in course.builtin}
            for label in sorted(groups, key=folded)
        ],
        "tables": [_row(take, None) for take in course.takes if not take.recording.label],
        "labels": course.model.labels if course.model else (),
        "poses": sorts.poses(course.model, kind),
        "holds": sorts.holds(course.model, kind),
        "advice": advice,
        "faults": course.faults,
        "next": next_step(course),
    }


def next_step(course: Course) -> dict[str, Any] | None:
    """The recording that would help most: a sentence, and the label and number of its takes."""
    usable = Counter(
        label for take in course.takes for label, _ in {(e.label, e.name) for e in take.examples}
    )
    labels = {take.recording.label or OTHER for take in course.takes} | {*usable, *course.empty}
    if not (gestures := sorted(labels - {OTHER, *course.builtin}, key=lambda g: (usable[g], g))):
        return None
    if (lacking := ENOUGH_TAKES - usable[gestures[0]]) > 0:
        text = f"Record {lacking} more of {gestures[0]}, so that Gestrel sees how it varies."
        return {"text": text, "label": gestures[0], "takes": lacking}
    if OTHER not in labels:
        text = "Record anything else: sit, talk, drink and fidget, so that those are passed over."
        return {"text": text, "label": OTHER, "takes": ENOUGH_TAKES}
    for advice in course.model.advice if course.model else ():
        label = min(advice.labels, key=usable.__getitem__)
        text = f"Record {label} again, the way that you mean to use it."
        return {"text": text, "label": label, "takes": 2}
    return None


def _row(take: Take, oddity: str | None) -> dict[str, Any]:
    known = {"name": take.name, "version": take.version, "photo": take.recording.is_photo}
    return known | {"warning": take.fault or oddity}
