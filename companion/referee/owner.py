"""The one thread that changes the table's state."""

import logging
import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from functools import partial
from typing import Any, Self, TypeVar

from companion.devices.status import DeviceStatus
from companion.engine.game import Game
from companion.engine.header import Header, has_teams
from companion.engine.presses import Buzz, Lamp
from companion.engine.table import Timing
from companion.errors import Busy, CompanionError, Illegal, StoreError
from companion.referee import views
from companion.referee.broadcast import Broadcast
from companion.referee.current_game import CurrentGame
from companion.referee.inbox import Command, Inbox, drain
from companion.referee.people import People
from companion.referee.referee import Proposal, Referee
from companion.referee.wiring import Wiring
from companion.store import Preferences, Store
from companion.store.people import Roster
from companion.worker import JobQueue, Worker

T = TypeVar("T")

TICK_S = 0.06
"""How often a game in play looks at its time limits when nothing else happens. A camera's frames
come a little more often, so no tick falls between them."""
QUIET_TICK_S, IDLE_TICK_S = 0.2, 1.0
"""The same while the inbox is quiet, and with no game in play."""
RETRY_S = 1.0
"""After a failed commit or a fault, the referee waits this long before it tries again."""
YIELD_TO_PRESS_S = 0.3
"""A request waits for a held press that is let out within this time: the press came first."""
STUCK_S = 30.0
REST_AFTER_S = 600.0
"""The camera rests this long after a game. Until then it knows which cards a rematch found."""

logger = logging.getLogger(__name__)


class Owner:
    """Reads the inbox, stores each change, and only then broadcasts it."""

    def __init__(
        self,
        inbox: Inbox,
        store: Store,
        preferences: Preferences,
        games: Mapping[str, Game],
        timing: Timing,
        demo: bool = False,
    ) -> None:
        self._loop = Worker("referee", self._run, inbox.wake)
        self._disk = JobQueue("commit")
        self.inbox, self.store, self.games = inbox, store, games
        self.wiring = Wiring()
        self.broadcast = Broadcast()
        self.current: CurrentGame | None = None
        self.people = People(preferences, demo)
        self.rev = 0
        self._preferences, self._timing, self._demo = preferences, timing, demo
        self._turned_at = time.monotonic()
        self._retry_at = self._deck_changed_at = 0.0
        self._lamps: Mapping[int, Lamp] = {}
        self._listening_for: Buzz | None = None
        self._said = 0
        self._watched: Game | None = None
        self._camera_moved = False

    def __enter__(self) -> Self:
        self._disk.start()
        try:
            if not self._demo and (stored := self.store.current()):
                self.rev = stored.rev
                self._seat(CurrentGame.resumed(stored, self.games, self._timing, self.store))
        except StoreError as error:
            self.inbox.report(DeviceStatus("last game", False, str(error)))
        self._save_people()
        self.publish()
        self._loop.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.close()
        self._disk.close()
        for command in drain(self.inbox.commands):
            if command.reply.set_running_or_notify_cancel():
                command.reply.set_exception(Busy("The table is shutting down."))

    @property
    def alive(self) -> bool:
        return self._loop.alive and time.monotonic() < self._turned_at + STUCK_S

    # For commands, which run on the owner's thread.

    @property
    def referee(self) -> Referee:
        if self.current is None:
            raise Illegal("No game has been started.")
        return self.current.referee

    def start(self, header: Header, ask_seats: bool = False) -> None:
        if header.game.deck_option and (deck := header.game.played_with(header.options).deck):
            self.wiring.check_deck(header.game, deck)
        match, asked_at = header.new_match(), time.monotonic()
        game_id, self.rev = self._on_disk(partial(self.store.start, header.as_json(), self._demo))
        current = CurrentGame(game_id, header, match, self._timing, self.store)
        if ask_seats and current.referee.uses_seats and not self._demo:
            current.ask_seats()
        self.people.count_game()
        self._seat(current)
        self.referee.deaf = -math.inf, asked_at
        self._save_people()
        if self.referee.seating:
            self._try_to_save(partial(current.keep_notes, self.referee.setup))

    def commit(self, proposal: Proposal) -> None:
        referee, current = self.referee, self.current
        change, setup = proposal.change, proposal.setup
        if current and change:
            self.rev = self._on_disk(partial(self.store.append, current.id, change, proposal.kind))
        elif current and setup:
            self._on_disk(
                partial(current.save, referee.setup, setup, self._preferences, self.people)
            )
        names = referee.match.state.players
        referee.commit(proposal, time.monotonic())
        if referee.match.state.players != names:
            self._follow_seats()

    def keep_people(self, roster: Roster) -> None:
        self._on_disk(partial(self.people.keep, roster))
        if self.current:
            self._tell_referee_of_people()

    def name_seat(self, seat: int, name: str) -> None:
        """Rename one of the seats that the game began with, in this game alone."""
        if self.current:
            self.rev = self._on_disk(partial(self.store.name_seat, self.current.id, seat, name))
            self.read_names()

    def read_names(self) -> None:
        """The store has a new name for someone."""
        if self.current:
            self.current.read_names()
        self._follow_seats()

    def advance(self) -> None:
        """Store whatever the referee has decided by now."""
        while self.current and time.monotonic() >= self._retry_at:
            proposal = self.referee.step(time.monotonic(), self.wiring.hold())
            if proposal is None:
                return
            try:
                self.commit(proposal)
            except StoreError:  # The store has reported it.
                self._retry_at = time.monotonic() + RETRY_S

    def publish(self) -> None:
        self.broadcast.post(self._view(host=False), self._view(host=True))

    # The loop.

    def _run(self) -> None:
        while not self._loop.stop.is_set():
            self._turned_at = time.monotonic()
            try:
                self._turn()
                self.inbox.wait(self._patience())
            except Exception:
                self._recover()
                self._loop.stop.wait(TICK_S if self.inbox.commands else RETRY_S)

    def _turn(self) -> None:
        self._take_presses()
        self._take_scenes()
        self.advance()
        for _ in range(len(self.inbox.commands)):
            self._let_held_presses_out()
            self._obey(self.inbox.commands.popleft())
        self.publish()
        self._drive_devices()

    def _recover(self) -> None:
        """After a fault outside the watcher, nothing in memory is trusted: the store is."""
        logger.exception("The referee failed, and goes on from the stored game.")
        self._retry_at = time.monotonic() + RETRY_S
        try:
            if self.current:
                self.store.settle()
                stored = self.store.queries.game(self.current.id)
                self.rev = max(self.rev, stored.rev)
                self._seat(CurrentGame.resumed(stored, self.games, self._timing, self.store))
                self.referee.recover(time.monotonic())
            self.publish()
        except Exception:
            logger.exception("The stored game could not be taken up again.")

    def _patience(self) -> float:
        if self.inbox.commands:
            return 0.0
        if self.current is None or not self.referee.playing:
            return IDLE_TICK_S
        now, due = time.monotonic(), self.referee.press_hold.due(self.wiring.hold())
        tick = QUIET_TICK_S if self.inbox.quiet else TICK_S
        return tick if due is None or now < self._retry_at else min(tick, due - now)

    def _take_presses(self) -> None:
        for press in drain(self.inbox.presses):
            if self.current:
                self.referee.press(press)

    def _take_scenes(self) -> None:
        if self.inbox.blinded.is_set():
            self.inbox.blinded.clear()
            if self.current:
                self.referee.table.lose_sight()
        for scene in drain(self.inbox.scenes):
            if self.current and scene.at >= self._deck_changed_at:
                self.referee.table.streamed = self.wiring.streamed()
                self.referee.see(scene)
                self.advance()

    def _obey(self, command: Command) -> None:
        if command.reply.set_running_or_notify_cancel():
            try:
                command.reply.set_result(command.run())
            except Exception as error:
                if not isinstance(error, CompanionError):
                    self._recover()
                command.reply.set_exception(error)

    def _let_held_presses_out(self) -> None:
        limit = time.monotonic() + YIELD_TO_PRESS_S
        self._take_presses()
        while self.current and (now := time.monotonic()) < limit and now >= self._retry_at:
            due = self.referee.press_hold.due(self.wiring.hold())
            if due is None or due > limit:
                return
            self.publish()
            self.inbox.wait(due - now)
            self._take_presses()
            self.advance()

    def _on_disk(self, write: Callable[[], T]) -> T:
        """While the disk works, presses still show on the page. Everything else waits."""
        written = self._disk.submit(write)
        written.add_done_callback(self.inbox.wake)
        try:
            while not written.done():
                self._take_presses()
                self.publish()
                self.inbox.wait(TICK_S)
        finally:
            wait([written])  # Recovery reads the store, so the write must be in it or not.
        self.inbox.wake()
        return written.result()

    def _seat(self, current: CurrentGame) -> None:
        referee, now = current.referee, time.monotonic()
        if self.current and self.referee.game.deck == referee.game.deck:
            old = self.referee.table
            lying = {card.id for card in old.scene.cards} if old.scene else set()
            referee.table.cards.spent |= old.cards.spent & lying
        else:
            self._deck_changed_at = now
        self._seat_people(current)
        referee.restore(current.recall(self._preferences, self.people), now)
        self.current, self._said = current, 0
        self._tell_referee_of_people()
        self._watch(referee.game)

    def _seat_people(self, current: CurrentGame) -> None:
        referee = current.referee
        names, teams = referee.match.state.players, has_teams(referee.header.options)
        self.people.seat(current.id, names, teams, self.wiring.wired())

    def _follow_seats(self) -> None:
        """A seat has come or gone, or has another name."""
        if self.current:
            self._seat_people(self.current)
            self._tell_referee_of_people()
        self._save_people()

    def _tell_referee_of_people(self) -> None:
        self.referee.seat_people(self.people.head_starts, self.people.seats_out)

    def _save_people(self) -> None:
        if self.people.unsaved:
            self._try_to_save(partial(self.people.keep, self.people.roster))

    def _try_to_save(self, write: Callable[[], None]) -> None:
        try:
            self._on_disk(write)
        except StoreError as error:  # The game itself is stored, so it stands.
            logger.warning("A restart would lose who sits where: %s", error)

    def _watch(self, game: Game | None) -> None:
        if game is not self._watched:
            self._watched = game
            self.wiring.watch(game)

    def _view(self, host: bool) -> dict[str, Any]:
        game = views.game_view(self.referee, host, time.monotonic()) if self.current else None
        return {
            **(game or views.NO_GAME),
            **self.people.view(host),
            "id": self.current and self.current.id,
            "rev": self.rev,
            "demo": self._demo,
            "phones": list(self.wiring.seated_phones()),
            "devices": views.devices_view(list(self.inbox.statuses.values()), host),
        }

    def _drive_devices(self) -> None:
        if self.current is None:
            return
        referee, table, wiring = self.referee, self.referee.table, self.wiring
        resting = referee.match.state.over and time.monotonic() > referee.ended_at + REST_AFTER_S
        self._watch(None if resting else referee.game)
        if (lamps := referee.lamps(time.monotonic())) != self._lamps:
            self._lamps = lamps
            wiring.show_lamps(lamps)
        while table.lessons:
            wiring.learn(table.lessons.pop(0))
        moved, self._camera_moved = self._camera_moved, wiring.camera_moved()
        if moved and not self._camera_moved:
            table.seats_in_doubt = False
        table.voice.can_hear = wiring.can_hear()
        press = table.voice.wanted if referee.playing else None
        if press and press is not self._listening_for:
            wiring.listen(press.when, partial(self._heard, press))
        self._listening_for = press
        if referee.announcer.count != self._said:
            self._said = referee.announcer.count
            wiring.say(referee.announcer.text, referee.announcer.has_penalty)

    def _heard(self, press: Buzz, call: str | None, sure: bool) -> None:
        def tell() -> None:
            if self.referee.table.voice.wanted is press:
                self.referee.table.voice.hear(call, sure)
                self.advance()

        self.inbox.post(tell)
