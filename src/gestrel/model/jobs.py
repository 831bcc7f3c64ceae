"""The name under which programs of the first release import `gestrel.parallel.jobs`."""

from gestrel.parallel.jobs import as_done, in_order, is_spread, local_jobs, process_lost

__all__ = ["as_done", "in_order", "is_spread", "local_jobs", "process_lost"]
