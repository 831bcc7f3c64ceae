"""Learn gestures from a few examples and spot them live."""
