"""A stream of samples → events: start and end, rejection, one event per performance."""
