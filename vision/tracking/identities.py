"""Which card is which: the one place where ids are given and kept."""

from collections.abc import Iterator, Sequence

from vision.card import Region
from vision.finding.sizes import ON_A_SCREEN
from vision.tracking.frame import LONGEST_REACH, PATIENCE, Frame
from vision.tracking.geometry import distance, meet, overlap, side
from vision.tracking.patches import Fate, Memento, patch
from vision.tracking.tracks import Sighting, Track

TOUCHING = 0.1  # Of a card's area. Less overlap is the corners' error.
STACKED = 0.35  # With more overlap than this, only the upper card is a top card.

SAME_PLACE = 0.6  # With more than this, two outlines may be one card's.
SQUARELY = 0.88  # Under a card that covers so much, little tells if another stayed.
SAME_SPOT = 0.04  # Sides: how far a reader's corners wander on a card that lies still.

_SKEWED = 2 * SAME_SPOT  # And how far they wander when part of it is covered.
_DRAGGED = 0.25  # Sides that a card may be dragged by the one that is lifted off it.
_PILED = 0.12  # Sides. A back this near to where one lay is taken for the next of its pile.
_FLOWER = 0.4  # Sides. A doubtful thing so small, which nobody laid, is the cloth's print.
_RETRIES = 2  # Frames or searches that go by before a trail or a doubtful card is given up.
_MOST_BURIED = 120  # Two whole decks.


class Identities:
    """The cards on top, those under them, and those that have just been picked up."""

    def __init__(self, ids: Iterator[int], tops: list[Track]) -> None:
        self.ids = ids
        self.tops = tops
        self.buried: list[Track] = []
        self.lifted: list[Track] = []

    def over(self, sighting: Sighting, share: float = TOUCHING) -> list[Track]:
        """The top cards that share a sighting's place, nearest first."""
        return overlapping(self.tops, sighting, share)

    def is_overlaid(self, sighting: Sighting) -> bool:
        """It is a known card, just where it lay, with another's cells in place of a few of its own.

        Where the two cards' cells line up, a reader is sure of a pattern that neither has.
        """
        there = overlapping(self.tops + self.buried, sighting, SAME_PLACE)
        there = [t for t in there if distance(t.outline, sighting.outline) < _SKEWED]
        known = any(track.seen.card.shows in sighting.turns for track in there)
        return not known and any(sighting.is_partly(track.seen) for track in there)

    def unmoved(self, sighting: Sighting, now: Frame) -> Track | None:
        """The top card that this is, lying just where it was."""
        for track in self.over(sighting, SAME_PLACE)[:1]:
            if track.is_contradicted_by(sighting):
                return None
            if not track.hidden or now.place(track).is_as_it_was():
                return track
            apart = distance(track.outline, sighting.outline)
            if (sighting.card.covered or track.seen.card.covered) and apart < _SKEWED:
                return track  # What a covered card shows is no guide to which it is.
            if not sighting.resembles(track.seen) or sighting.is_turned_from(track.seen):
                return None
            if apart < SAME_SPOT / 2 or (
                apart < _DRAGGED and not now.place(track).has_moved_to(sighting.outline)
            ):
                return track
        return None

    def identify(self, sighting: Sighting, now: Frame, spare_id: int | None) -> Track | None:
        """Enter a card that lies where none like it did. None if it is too soon to say."""
        track = self._uncovered(sighting, now) or self._nudged(sighting, now)
        if track is None:
            track, undecided = self._carried(sighting, now)
            if undecided:
                return None
            beneath = Memento(patch(now.background.picture, sighting.outline), sighting.outline)
            if track is None:
                number = next(self.ids) if spare_id is None else spare_id
                track = Track(number, sighting, now.came_to_rest(sighting.cells))
            else:
                track.disturbed = now.at
            self._forget(track)
            track.beneath, track.covers = beneath, self._cover(sighting, now)
        self._forget(track)
        track.see(sighting)
        track.touched = False
        self.tops.append(track)
        if sighting.card.sure:  # It shows how large a card is.
            self.tops[:] = [top for top in self.tops if not _is_too_small(top, sighting)]
        return track

    def read_again(self, track: Track, sighting: Sighting) -> Track:
        """A card that was only blurred may have passed for a doubtful one laid on it."""
        card = sighting.card
        under = next((one for one in self.buried if one.id == track.covers), None)
        if under and card.sure and not (track.seen.card.sure or card.face_down):
            there = distance(under.outline, sighting.outline) < SAME_SPOT
            if there and under.seen.card.shows == card.shows:
                self._forget(track)
                self.buried.remove(under)
                self.tops.append(under)
                track = under
        track.see(sighting)
        return track

    def renew(self, track: Track, now: Frame) -> Track:
        """Replace a back with the next card of its pile."""
        self._forget(track)
        self.tops.append(
            Track(next(self.ids), track.seen, now.came_to_rest(track.seen.cells), disturbed=now.at)
        )
        return self.tops[-1]

    def drop_phantoms(self) -> None:
        """Count a whole search against each card that may be only the cloth."""
        for track in list(self.tops):
            if track.may_be_cloth and not track.hidden:
                track.missed += 1
                if track.missed > _RETRIES:
                    self._forget(track)

    def take_away(self, track: Track, at: float, alone: bool) -> None:
        """A card's place is clear. If it went `alone`, the card that it lay on is back on top."""
        self._lift(track, at)
        for under in reversed(overlapping(self.buried, track.seen, TOUCHING)):
            if alone and under.id == track.covers and not self.over(under.seen):
                self.buried.remove(under)
                under.hidden = False
                self.tops.append(under)
        for under in list(self.buried):
            if not self.over(under.seen):
                under.trail, under.trail_fades = track.trail, track.trail_fades
                self._lift(under, at)

    def follow_hands(self, busy: Sequence[Region], at: float) -> None:
        """Keep up with where each hidden or lifted card may have got to."""
        for track in self.lifted + [top for top in self.tops if top.hidden]:
            reach = track.trail if track in self.lifted else [*track.trail, track.seen.region]
            trail = [region for region in busy if any(meet(region, known) for known in reach)]
            if trail:
                track.trail, track.trail_fades = trail, _RETRIES
            else:
                track.trail_fades -= 1
        self.lifted = [
            track
            for track in self.lifted
            if busy and track.trail_fades > 0 and at - track.left_at < LONGEST_REACH
        ]

    def _uncovered(self, sighting: Sighting, now: Frame) -> Track | None:
        """A buried card, if this is it and what lay on it has gone."""
        if self._is_turned_over(sighting):
            return None
        for track in overlapping(self.buried[::-1], sighting, SAME_PLACE):
            if not sighting.resembles(track.seen) or sighting.is_turned_from(track.seen):
                continue
            if len(sighting.card.shows) == 1 and sighting.card.shows != track.seen.card.shows:
                continue
            covers = self.over(sighting, STACKED)
            fates = [now.place(top).under(sighting.outline) for top in covers]
            # Corners wander, and a card may be dragged, so the pixels have a say too.
            left = all(fate is Fate.LEFT for fate in fates)
            dragged = any(top.covers == track.id for top in covers) and (
                (left and not any(sighting.resembles(top.seen) for top in covers))
                or all(now.place(top).is_bare() for top in covers)
            )
            limit = _DRAGGED if dragged else SAME_SPOT
            slips = (now.place(top).slip_beneath() for top in covers if top.covers == track.id)
            moved = max([distance(track.outline, sighting.outline), *slips])
            if Fate.STAYED not in fates and moved < limit:
                for top in covers:
                    self._lift(top, now.at)
                for later in overlapping(
                    self.buried[self.buried.index(track) + 1 :], sighting, STACKED
                ):
                    self._lift(later, now.at)
                track.disturbed = now.at
                return track
        return None

    def _nudged(self, sighting: Sighting, now: Frame) -> Track | None:
        """A top card that has moved a little, unless this is its twin laid on it."""
        for track in self.over(sighting):
            if not track.hidden or not sighting.resembles(track.seen):
                continue
            apart = distance(track.outline, sighting.outline)
            if track.seen.card.face_down:
                handled = track.touched or now.dealt
                if handled if apart < _PILED else now.place(track).lay_on(sighting.outline):
                    self._forget(track)  # It was taken, and this is the next of its pile.
                    return None
                # What lies beneath a back is seldom known, so a twin cannot be told from a jog.
                if not handled or overlap(track.outline, sighting.outline) > SAME_PLACE:
                    return track
            fate = _fate(track, sighting, now)
            untold = fate is Fate.UNKNOWN or apart < SAME_SPOT
            if fate is Fate.LEFT or (untold and not sighting.is_turned_from(track.seen)):
                self._forget(track)
                track.beneath = now.place(track).without_card(
                    sighting.outline, now.background.picture
                )
                track.covers = self._cover(sighting, now) or track.covers
                return track
        return None

    def _carried(self, sighting: Sighting, now: Frame) -> tuple[Track | None, bool]:
        """The card from elsewhere that this is, and whether one still might be."""
        if self._is_turned_over(sighting) or self._is_fresh_deal(sighting, now):
            return None, False

        def may_be(track: Track) -> bool:
            reached = now.sudden or any(meet(sighting.region, part) for part in track.trail)
            return reached and sighting.resembles(track.seen)

        if lifted := [track for track in self.lifted if may_be(track)]:
            return min(lifted, key=lambda track: distance(track.outline, sighting.outline)), False
        undecided = False
        for track in self.tops:
            if not (track.hidden and may_be(track)) or track in self.over(sighting):
                continue
            if any(overlapping([track], seen, STACKED) for seen in now.arrivals):
                undecided |= not now.sudden  # That card may be the one that it lay on.
                continue
            fate = now.place(track).glimpse()
            if fate is Fate.LEFT:
                self.take_away(track, now.at, alone=track.covers is not None)
                return track, False
            # On a pile of its twins, what seems to be this card may be the next.
            piled = any(t.id == track.covers and t.seen.resembles(track.seen) for t in self.buried)
            undecided |= fate is Fate.UNKNOWN and (piled or not now.place(track).may_be_there())
        return None, undecided and now.still_for(sighting.cells) < PATIENCE

    def _is_turned_over(self, sighting: Sighting) -> bool:
        """A back where a face lay, or the reverse. Only a 3×3 face is rare enough to be known."""
        return len(sighting.card.shows) == 1 and any(
            top.seen.card.face_down != sighting.card.face_down
            for top in self.over(sighting, STACKED)
        )

    def _is_fresh_deal(self, sighting: Sighting, now: Frame) -> bool:
        """It came in the same instant as cards that were not on the table, so it is new too."""
        known = [
            track
            for track in self.tops + self.lifted + self.buried
            if track.seen not in now.arrivals
        ]
        return now.sudden and any(
            not any(other.resembles(track.seen) for track in known)
            for other in now.arrivals
            if other is not sighting
        )

    def _cover(self, sighting: Sighting, now: Frame) -> int | None:
        """Deal with the cards in a new arrival's place. Returns the id of the one that it is on."""
        covers = None
        for top in reversed(self.over(sighting)):
            stacked = overlap(top.outline, sighting.outline) > STACKED
            if not top.hidden and (sighting.card.covered or not stacked):
                continue
            fate = _fate(top, sighting, now)
            turned = stacked and top.seen.card.face_down != sighting.card.face_down
            replaced = (turned or now.sudden) and fate is not Fate.STAYED
            if replaced or (turned and len(top.seen.card.shows) == 1):
                self._forget(top)
            elif fate is Fate.LEFT:
                self._lift(top, now.at)
            elif fate is Fate.STAYED and not stacked:
                top.hidden = False  # Most of it shows, though a reader may not find it now.
            else:
                self._forget(top)
                self.buried = [*self.buried[1 - _MOST_BURIED :], top]
                covers = top.id
        return covers

    def _lift(self, track: Track, at: float) -> None:
        self._forget(track)
        track.left_at = at
        track.trail_fades = max(track.trail_fades, 1)
        self.lifted.append(track)

    def _forget(self, track: Track) -> None:
        for tracks in (self.tops, self.buried, self.lifted):
            if track in tracks:
                tracks.remove(track)


def _is_too_small(top: Track, card: Sighting) -> bool:
    """Beside a card that has been laid, it must be the cloth's print or a screen's."""
    unlaid_grid = top.seen.is_grid and top.beneath is None
    least = ON_A_SCREEN if unlaid_grid else _FLOWER * top.may_be_cloth
    return side(top.outline) <= least * side(card.outline)


def _fate(top: Track, sighting: Sighting, now: Frame) -> Fate:
    """Whether a card still lies under a new one. Where no pixel tells, a 3×3 pattern may."""
    share, twin = overlap(top.outline, sighting.outline), sighting.resembles(top.seen)
    if twin and share > SQUARELY and sighting.is_turned_from(top.seen):
        return Fate.STAYED  # Nobody turns a card a quarter and leaves it just where it was.
    fate = now.place(top).under(sighting.outline)
    if top.seen.is_grid and not twin and (fate is Fate.UNKNOWN or share > 1 - SAME_SPOT):
        elsewhere = any(other.resembles(top.seen) for other in now.arrivals)
        return Fate.LEFT if elsewhere else fate
    return fate


def overlapping(
    tracks: Sequence[Track], sighting: Sighting, share: float = TOUCHING
) -> list[Track]:
    near = (track for track in tracks if meet(track.seen.region, sighting.region))
    shares = {track: overlap(track.outline, sighting.outline) for track in near}
    return sorted((t for t in shares if shares[t] > share), key=lambda track: -shares[track])
