"""The public name of `local_jobs`, within which `train` and `evaluate` use several cores."""

from gestrel.parallel.jobs import local_jobs

__all__ = ["local_jobs"]
