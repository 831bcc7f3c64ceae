"""Making room among the near misses of `builtin` for a hand gesture that is taught later."""

from gestrel.core.span import OTHER
from gestrel.hands.learning import learn
from gestrel.model.example_set import ExampleSet

FIGURES_HAND = "/figure-hand"
"""In the name of each hand example of `builtin`."""


def without_near_misses(taught: ExampleSet, earlier: ExampleSet) -> ExampleSet:
    """Less the figure's negatives that show what the `earlier` set had no gesture for.

    It holds up an L as no pose, so that none is taken for `point-up`, until someone teaches an L.
    """
    misses = [e for e in taught.examples if e.label == OTHER and FIGURES_HAND in e.name]
    added = [e.track for e in taught.examples if e.label not in (*earlier.labels, OTHER)]
    if not (misses and added):
        return taught
    hands = learn(added, range(len(added)), count=len(added))
    shown = {e.track for e in misses if any(margin >= 0 for _, margin in hands.rank(e.track))}
    return ExampleSet.of([e for e in taught.examples if e.track not in shown], taught)
