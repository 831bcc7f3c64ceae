"""The name under which programs of the first release import `gestrel.archive`."""

from gestrel.archive import Findings, spot_archive

__all__ = ["Findings", "spot_archive"]
