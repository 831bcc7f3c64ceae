"""Rebuild the `builtin` model and the shipped everyday movements, from the synthetic figure alone.

python scripts/build_builtin.py [--seed 0] [--cache DIR] [--hands-only] [--output FILE]
"""

import argparse
from pathlib import Path

from builtin_arms import arm_examples, everyday
from builtin_hands import hand_examples

from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.model.everyday import save_everyday
from gestrel.model.example_set import ExampleSet
from gestrel.model.model import Model, load
from gestrel.model.parts import is_bodiless
from gestrel.model.recipe import Recipe
from gestrel.model.storage import BUILTIN


def filmed_arms(seed: int, cache: Path | None) -> dict[Kind, ExampleSet]:
    save_everyday({kind: everyday(kind, seed=seed + 2, cache=cache) for kind in VIDEO_KINDS})
    return {kind: arm_examples(kind, seed=seed, cache=cache) for kind in VIDEO_KINDS}


def with_hands(taught: ExampleSet, seed: int) -> ExampleSet:
    """In place of any that it has."""
    arms = [example for example in taught.examples if not is_bodiless(example.track)]
    return ExampleSet.of([*arms, *hand_examples(seed)], like=taught)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--cache", type=Path, help="keeps the tracks; empty it if the figure or a tracker changes"
    )
    parser.add_argument("--hands-only", action="store_true", help="keep the shipped arm examples")
    parser.add_argument("--output", type=Path, default=BUILTIN)
    options = parser.parse_args()
    seed = options.seed
    arms = load("builtin").taught if options.hands_only else filmed_arms(seed, options.cache)
    taught = {**arms, Kind.COLOUR: with_hands(arms[Kind.COLOUR], seed)}
    Model(Recipe(seed=seed), taught).save(options.output)
    print(f"Wrote {options.output}: {options.output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
