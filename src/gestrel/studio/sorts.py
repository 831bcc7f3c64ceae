"""What sort of gesture a model has found each one to be."""

from itertools import compress

from gestrel.core.frame import Kind
from gestrel.model.model import Model


def poses(model: Model | None, kind: Kind) -> list[str]:
    """Those that are only a shape of the hand."""
    fit = model and model.fit_for(kind)
    hands = fit and fit.recogniser.hands
    return list(compress(fit.labels, hands.is_pose & ~hands.is_movement)) if fit and hands else []


def hand_movements(model: Model, kind: Kind) -> list[str]:
    fit = model.fit_for(kind)
    hands = fit.recogniser.hands
    return list(compress(fit.labels, hands.is_movement)) if hands else []


def holds(model: Model | None, kind: Kind) -> list[str]:
    """Those that can be kept up: the poses, and where an arm stays."""
    fit = model and model.fit_for(kind)
    arms = fit and fit.recogniser.arms
    by_arm = compress(fit.labels, arms.traits.held) if fit and arms else ()
    return sorted({*poses(model, kind), *by_arm})
