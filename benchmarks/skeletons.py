"""Landmarks from another tracker, and teaching a model more."""

from benchmarks.bench import Bench
from benchmarks.findings import Case, Findings
from benchmarks.protocols import accuracy, strangers


def skeleton_strangers(bench: Bench) -> Findings:
    """`depth-strangers` on Kinect's joints."""
    yield from accuracy(strangers(bench, bench.clips("utd-skeleton")), 0.98)


CASES: dict[str, Case] = {"skeleton-strangers": skeleton_strangers}
