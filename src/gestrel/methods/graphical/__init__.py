"""Hu's four graphical models over sequences of salience entities (2012, §6.1 and appendix A).

`hmm`, `mrf`, `crf` and `hcrf` are modules with the same two functions:

    fit(sequences, labels, *, types, zones, seed=0) -> dict of named arrays
    score(arrays, sequences) -> (sequences, classes), higher for a better match

A sequence is a `Descriptors`. Labels count from 0; `types` and `zones` say how many there can be.
"""

from gestrel.methods.graphical import crf, hcrf, hmm, mrf
from gestrel.methods.graphical.descriptors import Descriptors

__all__ = ["Descriptors", "crf", "hcrf", "hmm", "mrf"]
