"""Hu's four graphical models over sequences of salience entities (2012, §6.1 and appendix A).

`Hmm`, `Mrf`, `Crf` and `Hcrf` are methods, which take tracks. The modules `hmm`, `mrf`, `crf` and
`hcrf` beneath them take arrays, and have the same two functions:

    fit(sequences, labels, *, types, zones, seed=0) -> named arrays
    score(arrays, sequences) -> (sequences, classes), higher for a better match

A sequence is a `Descriptors`. Labels count from 0; `types` and `zones` say how many there can be.
"""

from gestrel.methods.graphical import crf, hcrf, hmm, mrf
from gestrel.methods.graphical.descriptors import Descriptors
from gestrel.methods.graphical.recognisers import Crf, Hcrf, Hmm, Mrf

__all__ = ["Crf", "Descriptors", "Hcrf", "Hmm", "Mrf", "crf", "hcrf", "hmm", "mrf"]
