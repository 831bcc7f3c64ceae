"""Dividing examples so that none is tested by a model that it taught."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import cycle

from gestrel.core.span import OTHER
from gestrel.sources import Recording

MOST_FOLDS = 10
"""Of takes or recordings. Each costs a training, and more would hardly change the result."""


def people_of(recordings: Sequence[Recording]) -> list[str] | None:
    """Who is in each recording, or None if names like wave_1, IMG_0042 and 7 do not say."""
    performers = defaultdict(set)
    for recording in recordings:
        labels = {recording.label} if recording.label else {s.label for s in recording.spans or ()}
        for label in labels - {OTHER}:
            if not (recording.take or recording.person.isalpha()):
                return None
            performers[label].add(recording.person.casefold())
    shared = sum(len(people - {label.casefold()}) > 1 for label, people in performers.items())
    if 2 * shared <= len(performers):
        return None
    # Clips of no gesture are often named for what they show. They are dealt among the performers.
    known = sorted(set().union(*performers.values()))
    anyone = cycle(known)
    return [name if (name := r.person.casefold()) in known else next(anyone) for r in recordings]


def takes_of(labels: Sequence[str]) -> list[str]:
    """Deal each label's examples into folds in turn."""
    dealt: Counter[str] = Counter()
    folds = []
    for label in labels:
        folds.append(str(dealt[label] % MOST_FOLDS))
        dealt[label] += 1
    return folds
