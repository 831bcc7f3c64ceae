"""The per-frame pipeline, training, and the model file."""

from gestrel.model import jobs

__all__ = ["jobs"]  # programs reach `gestrel.model.jobs.local_jobs` without importing it
