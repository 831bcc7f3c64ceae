"""A few real cases with floors, which CI runs so that a change cannot cost accuracy unnoticed.

python -m benchmarks.gate DATA
"""

import sys
from pathlib import Path

from benchmarks.__main__ import CASES
from benchmarks.bench import Bench
from benchmarks.findings import Figure
from gestrel.parallel.one_core import one_core

FLOORS = {
    "chalearn-depth": {"F1": 0.93},
    "chalearn-colour": {"F1": 0.93},
    "depth-stream-own": {"F1": 0.92},
    "colour-arms": {"accuracy": 0.89},
    "poses": {"1 of each": 0.90, "3 of each": 0.94},
    "desk-own": {"accuracy": 0.95},
    "skeleton-strangers": {"accuracy": 0.96},
}
"""By case and figure. Each lies a few clips under today's, which another processor may move."""


def main(data: str) -> int:
    bench, failed = Bench(Path(data)), 0
    for case, floors in FLOORS.items():
        with one_core():
            figures = [found for found in CASES[case](bench) if isinstance(found, Figure)]
        for name, floor in floors.items():
            value = next(f.value for f in figures if f.name.strip().startswith(name))
            failed += (is_under := value is None or value < floor)
            print(
                f"{case}, {name}: {value:.3f}, {'UNDER' if is_under else 'over'} {floor}",
                flush=True,
            )
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
