"""How the tracker's inner loops are compiled."""

from numba import njit

kernel = njit(cache=True, error_model="numpy", fastmath={"arcp", "contract", "reassoc", "nsz"})
"""Division is unchecked and sums may be reordered, which lets loops vectorise. Infinity works."""
