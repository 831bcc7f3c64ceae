"""The per-frame pipeline, training, and the model file."""
