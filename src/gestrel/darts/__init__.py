"""The dart game of Hu's chapter 7: a recognised throw becomes a flight, a landing and a score.

Places are metres from the bull: to the player's right, up, and out from the board.
"""
