"""The default method: time-warped similarity over the paths and the motion field."""

from gestrel.methods.elastic.method import Elastic

__all__ = ["Elastic"]
