"""How well the camera keeps a game of Ballads: `python -m benchmarks.ballads`.

Scripted players play seeded games, at each level in turn, on drawn tables with hands in view and
the board askew. Rivals buzz and lay cards together, some claims are false, and some tiles are
turned with no reward. Every frame goes through the real reader, tracker and referee in simulated
time. A move is right if the camera recorded it unaided, as it was played and in its order;
whatever is asked about or missed is tapped in, and a wrong move is counted and put right. The
delay runs from the last frame in which a tile of the move was being turned to the frame that
records it, plus that frame's processor time.
"""

from benchmarks.trials import command
from companion.testing.trials import BalladsTrial

if __name__ == "__main__":
    command(BalladsTrial)()
