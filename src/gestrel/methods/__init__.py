"""Recognisers behind one protocol: fit on segments, score a segment."""
