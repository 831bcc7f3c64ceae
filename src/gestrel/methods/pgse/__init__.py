"""Hu's histogram of perceptual gesture salience entities, with a χ²-RBF SVM (2012, §6.2–6.3)."""

from gestrel.methods.pgse.method import Pgse

__all__ = ["Pgse"]
