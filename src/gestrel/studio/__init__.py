"""The teaching studio: a gesture folder, a camera and a page, joined by the library's own parts."""

from gestrel.studio.studio import Studio

__all__ = ["Studio"]
