"""Spotting in many files: on this machine's cores or a Dask cluster, and resuming if stopped."""

from gestrel.archive.run import is_live, spot_archive
from gestrel.archive.search import Findings

__all__ = ["Findings", "is_live", "spot_archive"]
