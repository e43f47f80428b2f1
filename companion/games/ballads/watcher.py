"""Referees Battle of the Ballads at the table: claims from presses and cards, flips from tiles."""

import math
from collections.abc import Sequence

from companion.engine.asking import no_picture
from companion.engine.cards import Laid
from companion.engine.match import Change
from companion.engine.moves import BY_CAMERA, Move, name_of, required, word
from companion.engine.presses import Buzz, evidence
from companion.engine.questions import Answer, Exhibit, Question
from companion.engine.table import KnownTable
from companion.engine.watcher import Decision, Entry, Watcher
from companion.errors import Forbidden
from companion.games.ballads import asking, corrections
from companion.games.ballads.claims import FANNED_S, MISSING_S, Showing, showing, unread_at
from companion.games.ballads.pieces import CARDS, COLOURS, Spot
from companion.games.ballads.rules import Ballads, spot_in
from companion.games.ballads.tiles import ASTRAY_S, Flips, judge
from vision.card import BACK

LANDING_S = 1.0
"""How much longer a ruling waits while a card is coming to rest."""
JUMP, JUMP_S = 2.0, 0.16
"""No hand carries a card that many of its widths so soon: the stream cut to another picture."""


class BalladsWatcher(Watcher[Ballads]):
    """The presses that wait are the queue for the floor."""

    def __init__(self, table: KnownTable[Ballads]) -> None:
        super().__init__(table)
        self.flips = Flips()
        self.notice = ""
        """What to turn back, and why."""
        self.plea = ""
        """What the claimant is asked to do with cards that cannot all be read."""
        self.asked: tuple[Question, Showing | None] | None = None
        """A doubt about the claimant's cards. It holds the floor, even if they are picked up."""
        self.holder: Buzz | None = None
        self.turn = 0
        """Rises whenever the floor changes hands."""
        self.entering = False
        """The claim is being tapped in, so it does not lapse."""
        self._since = self._claimed_at = self._looked_away_at = -math.inf

    @property
    def floor(self) -> int | None:
        mover = self.state.reward or self.holder
        return mover.seat if mover else None

    # What comes in.

    def see(self, laid: Sequence[Laid]) -> None:
        for one in laid:
            if one.since < one.up_at and self._is_another_card(one):
                one.since = one.up_at
                self.cards.spent.discard(one.id)

    def _is_another_card(self, one: Laid) -> bool:
        """While hands stay in view, the tracker may take a new card for one that was cleared."""
        old = one.moved_from
        if old and one.up_at <= old.seen_at + JUMP_S:
            return abs(one.spot - old.spot) > JUMP * old.width
        left_at = old.gone_at if old and old.gone_at else -math.inf
        return any(left_at < press.when for press in self.presses.waiting)

    def act(self, action: Move, seat: int | None, now: float) -> Change | Entry | None:
        name = action.get("action")
        if seat is None and name == "recolour":
            colour = word(required(action, "colour"), COLOURS, "colour")
            return corrections.recoloured(self.match, spot_in(action), colour)
        if seat is None and name == "swap":
            return corrections.swapped(self.match, spot_in(action), spot_in(action, "with"))
        if name not in ("withdraw", "entering"):
            return super().act(action, seat, now)
        holder = self.holder and self.holder.seat
        if seat not in (None, holder) or action.get("seat", holder) != holder:
            raise Forbidden("You do not have the floor." if seat else "The floor has passed on.")
        self.entering = name == "entering" and holder is not None
        if name == "withdraw":
            self._pass_floor("makes no claim", now)
        return None

    def answered(self, question: Question, answer: Answer, now: float) -> None:
        if "at" in question.detail:
            self._tell(Spot(*question.detail["at"]), answer.id if answer.shows else None)
        elif answer is asking.NO_CLAIM:
            self._pass_floor("makes no claim", now)
        elif answer is asking.NOT_THEIRS and self.asked and self.asked[1]:
            self.cards.spend(self.asked[1].cards)
            self.asked, self._since = None, now

    def recorded(self, move: Move, before: Ballads, now: float) -> Exhibit | None:
        self.flips = Flips()
        if name_of(move) == "claim":
            return self._recorded_claim(move, now)
        if turned := corrections.turned_by(move):
            self._recorded_flips(turned, move.get("by") == BY_CAMERA["by"], now)
        return None

    def resume(self, now: float, undone: bool) -> None:
        super().resume(now, undone)
        self.flips, self.notice, self.plea = Flips(), "", ""
        self._claimed_at = now if undone or self._claimed_at == -math.inf else self._claimed_at
        self._since = self._looked_away_at = now
        if undone:
            self.presses.dead_until.clear()
            self.holder = self.asked = None

    def corrected(self, before: Ballads, now: float) -> None:
        """Play goes on undisturbed, unless the correction changed what may happen next."""
        state = self.state
        same_board = state.face_up.keys() == before.face_up.keys()
        if not same_board or (state.reward, state.sits_out) != (before.reward, before.sits_out):
            self.resume(now, undone=True)
            return
        for spot in (
            spot for spot, colour in state.face_up.items() if colour != before.face_up[spot]
        ):
            self._confirm(spot)

    # Deciding.

    def decide(self, now: float) -> Decision:
        state, table = self.state, self.table
        self._line_up(now)
        move = self._judge_claim(self.holder, now) if self.holder else None
        claiming = self.holder.when if self.holder else math.inf
        self.flips = judge(state, table.tops, self._claimed_at if state.reward else claiming, now)
        notice = asking.notice(state, self.flips)
        if notice != self.notice and (notice or table.news == self.notice):
            table.news = notice
        self.notice = notice
        if move := move or self.flips.move:
            return [{**move, **BY_CAMERA}]
        asked = [self.asked[0]] if self.asked else []
        if doubt := self.flips.doubt:
            top = table.tops[doubt.spot]
            key = f"{self.match.log.last_id}-{len(self.match.moves)}-{top.id}"
            asked.append(asking.about_tile(key, state, doubt, top, table.show([top.card])))
        return asked

    def _line_up(self, now: float) -> None:
        """Presses made while a reward is owed join its round, and wait to see when it was paid."""
        presses, state, queued = self.presses, self.state, set[int]()
        if presses.race.closed_at is not None and not state.reward:
            presses.open(now)
        sitting_out = None if state.reward else state.sits_out
        for press in presses.waiting[:: -1 if state.reward else 1]:
            if press.seat in queued or presses.is_dead(press.seat, press.when):
                presses.drop(press)
            elif press.when < presses.race.opened_at or press.seat == sitting_out:
                presses.file_late(press)
                presses.drop(press)
            else:
                queued.add(press.seat)
        for press in presses.waiting:
            presses.take_up(press)
        head = None if state.reward else presses.head
        if head is not self.holder:
            if head and not self.holder:
                self.table.news = f"{state.name(head.seat)} buzzed first."
            self._hand_to(head, max(head.when, self._looked_away_at) if head else now)

    def _hand_to(self, press: Buzz | None, since: float) -> None:
        self.holder, self._since, self.asked, self.entering = press, since, None, False
        self.turn, self.plea = self.turn + 1, ""

    def _judge_claim(self, press: Buzz, now: float) -> Move | None:
        table, key = self.table, f"{self.turn}-{press.when:.3f}"
        shown = showing(table, press.seat, press.when)
        landing = LANDING_S * any(one.card.shows[0] in CARDS for one in self.cards.settling)
        if shown is None or shown.may_be_a_fan:
            laid_at = shown.laid_at if shown else unread_at(table, press.seat, press.when)
            if self.cards.still_at >= laid_at + FANNED_S and not self.entering:
                table.news = self.plea = asking.side_by_side(self.state.name(press.seat))
        if shown is None:
            if not (self.asked or self.entering):
                self._await_cards(press, key, self._since + self.timing.claim + landing, now)
        elif self.cards.at >= shown.due + (landing if shown.wait else 0.0):
            if shown.doubt is None:
                claim = {"move": "claim", "seat": press.seat, "cards": shown.kinds}
                return claim | evidence(press, self.presses.race.buzzes, -math.inf)
            hidden = any(one.seen_at < self.cards.at for one in shown.cards)
            exhibit = table.show([one.card for one in shown.cards])
            exhibit = self.asked[0].exhibit if self.asked and hidden else exhibit
            self.asked = asking.about_cards(key, self.state, press.seat, shown, exhibit), shown
        return None

    def _await_cards(self, press: Buzz, key: str, due: float, now: float) -> None:
        """A claim lapses only if the camera watched all of its time, and nothing was laid."""
        table, name = self.table, self.state.name(press.seat)
        if self.cards.at < press.when - self.timing.claim and table.scene is None:
            return
        watched = self.cards.at >= due + self.timing.camera_lag + table.delay
        missed = (
            self.cards.missed(press.when, longer=LANDING_S) or self._looked_away_at > press.when
        )
        patience = 0 if watched else MISSING_S
        if self.cards.at >= unread_at(table, press.seat, press.when) + patience:
            self.asked = asking.about_unread(key, name, press.seat, table.show()), None
        elif watched and not missed:
            self._pass_floor("showed no cards in time", now)
        elif watched or now >= due + self.timing.reading + table.delay:
            self.asked = no_picture(key, name, [asking.NO_CLAIM], claim_of=press.seat), None

    def _pass_floor(self, why: str, now: float, seat: int | None = None) -> None:
        """The holder of the floor, or else `seat`, leaves the queue."""
        presses, holder = self.presses, self.holder
        if holder and seat in (None, holder.seat):
            presses.drop(holder)
            self._hand_to(presses.head, now)
        if seat := seat or (holder.seat if holder else None):
            then = f"{self.state.name(self.holder.seat)} is next." if self.holder else "Play on."
            self.table.news = f"{self.state.name(seat)} {why}. {then}"
        if not presses.waiting:
            presses.race.rerun = set()

    def _recorded_claim(self, move: Move, now: float) -> Exhibit | None:
        state, table = self.state, self.table
        seat, asked = state.seat_in(move), self.asked
        holder = self.holder if self.holder and self.holder.seat == seat else None
        shown = showing(table, seat, holder.when) if holder else None
        exhibit = table.show([one.card for one in shown.cards]) if shown else None
        if holder and asked and asked[1] and move.get("by") != BY_CAMERA["by"]:
            exhibit = asked[0].exhibit
            table.lessons += asking.lessons(move, asked[0])
        self.cards.spend(shown.cards if shown else ())
        if state.finished is None:
            self.presses.deaden(seat, now + self.timing.false_claim)
            self._pass_floor("made a false claim", now, seat)
            return None
        self._claimed_at, table.news = holder.when if holder else now - ASTRAY_S, ""
        self.presses.waiting = []
        self._hand_to(None, now)
        self.cards.spend()
        return exhibit

    def _recorded_flips(self, turned: Sequence[Spot], by_camera: bool, now: float) -> None:
        state, table = self.state, self.table
        tops = [table.tops[spot] for spot in turned if spot in table.tops]
        # A press can beat the camera: one made after the last flip is for the next claim.
        paid_at = max((top.after for top in tops if top.fresh), default=now)
        for spot in () if by_camera else turned:
            self._confirm(spot)
        for top in tops:
            top.fresh, top.noticed_at = False, now
        table.news = "" if state.reward or state.over else asking.dealing(state)
        if table.news:
            later = [press for press in self.presses.waiting if press.when > paid_at]
            self.presses.open(max(paid_at, self._claimed_at))
            self.presses.move_to(self.presses.race.move, later, self.presses.last.move)
            self.presses.waiting = later

    def _confirm(self, spot: Spot) -> None:
        """The host has tapped in a tile, whose word stands unless it lies the other way up."""
        top, colour = self.table.tops.get(spot), self.state.face_up.get(spot)
        if top and (top.lost_at is not None or top.face_up == (colour is not None)):
            self._tell(spot, colour)

    def _tell(self, spot: Spot, colour: str | None) -> None:
        label = f"tile-{colour}" if colour else BACK
        if misread := self.table.tops.tell(spot, label):
            self.table.teach(misread, (label,))


def may_move(watcher: BalladsWatcher, seat: int, move: Move) -> bool:
    """Only the claim. A phone that could name a tile's colour could learn it from a refusal."""
    mine = type(move.get("seat")) is int and move["seat"] == seat
    return mine and move.get("move") == "claim" and bool(watcher.holder) and watcher.floor == seat
