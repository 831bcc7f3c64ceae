"""Run benchmarks by name or by group, and print each figure beside its goal."""

import argparse
import inspect
import sys
import textwrap
import time
from pathlib import Path

from benchmarks import (
    accuracy,
    builtin,
    controls,
    crowds,
    darts,
    depth_scenes,
    hand_tracking,
    hands,
    outputs,
    papers,
    robustness,
    scale,
    scenes,
    skeletons,
    soak,
    speed,
    studio,
    synthetic,
)
from benchmarks.bench import Bench
from benchmarks.findings import Failure, UnavailableError
from gestrel import GestrelError
from gestrel.parallel.one_core import one_core

GROUPS = {
    "accuracy": accuracy.CASES,
    "hands": hands.CASES,
    "builtin": builtin.CASES,
    "skeletons": skeletons.CASES,
    "papers": papers.CASES,
    "synthetic": synthetic.CASES,
    "robustness": robustness.CASES,
    "scenes": scenes.CASES,
    "hand-tracking": hand_tracking.CASES,
    "depth-scenes": depth_scenes.CASES,
    "speed": speed.CASES,
    "scale": scale.CASES,
    "crowds": crowds.CASES,
    "soak": soak.CASES,
    "controls": controls.CASES,
    "outputs": outputs.CASES,
    "studio": studio.CASES,
    "darts": darts.CASES,
}
CASES = {name: case for group in GROUPS.values() for name, case in group.items()}


def main() -> int:
    """The exit status is 1 if a case could not run. A missed goal is only printed."""
    sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would have no ≥
    parser = _parser()
    options = parser.parse_intermixed_args()
    if options.list:
        for group, cases in GROUPS.items():
            print(group, *(f"  {name:24}{_summary(name)}" for name in cases), sep="\n")
        return 0
    names = [name for given in options.cases for name in GROUPS.get(given, [given])]
    if not names:
        parser.error("give the data folder and at least one case; --list names them")
    if unknown := [name for name in names if name not in CASES]:
        parser.error(f"no such case: {', '.join(unknown)}; --list names them")
    if options.quick:
        print("A quick run on a few clips: these figures are not the benchmarks'.")
    bench = Bench(options.data, options.cache, options.peer, options.quick)
    ran = [_run(name, bench, failures=options.failures) for name in dict.fromkeys(names)]
    return 0 if all(ran) else 1


def _run(name: str, bench: Bench, *, failures: bool) -> bool:
    print(f"{name}: {_summary(name)}", flush=True)
    start = time.process_time()
    try:
        with one_core():
            for finding in CASES[name](bench):
                if failures or not isinstance(finding, Failure):
                    print(textwrap.indent(str(finding), "  "), flush=True)
    except (GestrelError, UnavailableError, OSError) as error:
        print(f"  {name} could not run: {error}", file=sys.stderr)
        return False
    print(f"  ({time.process_time() - start:.0f} s of CPU)", flush=True)
    return True


def _summary(name: str) -> str:
    return inspect.getdoc(getattr(CASES[name], "func", CASES[name]))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", nargs="?", type=Path, metavar="DATA", help="the folder of data sets")
    add("cases", nargs="*", metavar="CASE", help=f"a case, or one of {', '.join(GROUPS)}")
    add("--list", action="store_true", help="name the cases")
    add("--failures", action="store_true", help="name each wrong clip, miss and false event")
    add("--cache", type=Path, metavar="DIR", help="keep tracked clips here, as pickles")
    add("--peer", metavar="PYTHON", help="a Python with mediapipe==0.10.14 and av")
    add("--quick", action="store_true", help="use a few clips, to see that the cases run")
    return parser


if __name__ == "__main__":
    sys.exit(main())
