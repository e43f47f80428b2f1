"""Which outlines a search spends its time on."""

from vision.finding.outline import Outline


class Attention:
    """In a photo, all of them. A tracker knows that most have not changed, or will soon."""

    def wants(self, outline: Outline) -> bool:
        """If not, it is left out before its close look."""
        return True

    def allows_a_second_look(self, outline: Outline) -> bool:
        return True
