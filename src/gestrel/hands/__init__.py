"""Recognising poses and movements of the hands from their landmarks. See docs/hands.md."""
