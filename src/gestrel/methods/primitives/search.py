"""Finding each action's best substring as the letters arrive (Fihl et al., equation 5)."""

import numpy as np

from gestrel.core.compiled import compiled, kernel
from gestrel.methods.primitives.editing import Costs
from gestrel.methods.primitives.spelling import NO_LETTER, WeightedString


class SubstringSearch:
    """Matches a stream of letters against many actions at once, in constant memory.

    Each possible start keeps one column of its edit table, which a new letter advances by one.
    So the limits on a substring's length are exact, and no letter is read twice.

    Attributes:
        distances: For each action, the least so far. It starts at 1, that of the empty substring.
        spans: (actions, 2) where that substring starts and stops, counted in letters.
    """

    def __init__(
        self,
        actions: np.ndarray,
        costs: Costs,
        *,
        shortest: int,
        longest: int,
        reward: float = 0.0,
    ) -> None:
        """Start with no letters.

        Args:
            actions: Strings as rows, none empty, padded with `NO_LETTER`. Longest first is faster.
            shortest, longest: Letters in a substring. A shorter action may match its own length.
            reward: Taken off a substring's distance for each unit of weight in it.
        """
        self._actions = np.ascontiguousarray(actions.T)
        self._costs, self._shortest, self._reward = costs, shortest, reward
        self._columns = np.empty((longest, len(self._actions) + 1, len(actions)), np.float32)
        self._covered = np.zeros(longest)
        self._count = 0
        self.distances = np.ones(len(actions))
        self.spans = np.zeros((len(actions), 2), np.int64)

    def extend(self, string: WeightedString) -> None:
        """Take the next letters, one or many."""
        costs = self._costs
        _extend(
            (self._columns, self._covered, self.distances, self.spans),
            self._count,
            *string,
            self._actions,
            (costs.exchange, float(costs.delete), float(costs.beta), float(self._reward)),
            self._shortest,
        )
        self._count += len(string.letters)


@kernel
def _extend(
    state: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    count: int,
    letters: np.ndarray,
    weights: np.ndarray,
    actions: np.ndarray,
    prices: tuple[np.ndarray, float, float, float],
    shortest: int,
) -> None:
    columns, covered, distances, spans = state
    exchange, delete, beta, reward = prices
    lengths, widths = _extents(actions)
    exchanges = np.empty(actions.shape, np.float32)
    for index in range(len(letters)):
        stop, certainty = count + index + 1, 1 + beta * weights[index]
        for place in range(len(actions)):
            for action in range(widths[place]):
                exchanges[place, action] = (
                    certainty * exchange[letters[index], actions[place, action]]
                )
        # A substring starts here, in the room of the one that has grown too long.
        newest = (stop - 1) % len(columns)
        covered[newest] = 0
        for place in range(len(actions) + 1):
            columns[newest, place] = place

        for start in range(max(stop - len(columns), 0), stop):
            slot = start % len(columns)
            covered[slot] += weights[index]
            _advance(columns[slot], exchanges, widths, np.float32(certainty * delete))
            for action in range(len(lengths)):
                length = lengths[action]
                distance = columns[slot, length, action] / length - reward * covered[slot]
                if distance < distances[action] and stop - start >= min(shortest, length):
                    distances[action], spans[action, 0], spans[action, 1] = distance, start, stop


@kernel
def _extents(actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each action's length, and for each place the number of actions up to the last one there."""
    lengths, widths = np.zeros(actions.shape[1], np.int64), np.zeros(len(actions), np.int64)
    for place in range(len(actions)):
        for action in range(actions.shape[1]):
            if actions[place, action] != NO_LETTER:
                lengths[action], widths[place] = place + 1, action + 1
    return lengths, widths


@compiled(fastmath=True)
def _advance(
    column: np.ndarray, exchanges: np.ndarray, widths: np.ndarray, delete: np.float32
) -> None:
    """Replace a (places + 1, actions) column by the next. Actions are innermost, to vectorise."""
    # Exchange or delete, from the bottom up so that both read the old column.
    for place in range(len(widths), 0, -1):
        cells, above, prices = column[place], column[place - 1], exchanges[place - 1]
        for action in range(widths[place - 1]):
            cells[action] = min(above[action] + prices[action], cells[action] + delete)
    for action in range(column.shape[1]):
        column[0, action] += delete
    # Then insert, from the top down.
    for place in range(len(widths)):
        cells, above = column[place + 1], column[place]
        for action in range(widths[place]):
            cells[action] = min(cells[action], above[action] + np.float32(1))
