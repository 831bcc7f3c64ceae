"""Gestrel's benchmarks. `python -m benchmarks --list` names the cases."""
