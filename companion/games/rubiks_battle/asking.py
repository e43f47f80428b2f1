"""The questions that only this game asks. `key` makes each id its own."""

from collections.abc import Sequence

from companion.engine.asking import DROP, OLD_CARDS, readings, which_card
from companion.engine.match import Match
from companion.engine.moves import Move, counted, listed
from companion.engine.questions import Answer, Exhibit, Question
from companion.engine.rules import with_item
from companion.games.rubiks_battle.rules import (
    BATTLE,
    CALLS,
    PASS,
    UNSEEN,
    Battle,
    call_of,
    is_assumed,
    wrong_call,
)
from vision.card import Card

LIKELY_LEFT = (1, 2, 3)
"""When a count has drifted to zero, it is seldom out by more than this."""

# Answers that record nothing, and that the watcher acts on.
DISMISS = "dismiss"
AS_READ = "as-read"


def what_was_called(key: str, state: Battle, seat: int, heard: str | None) -> Question:
    """Every call is offered, so the question gives away no right one."""
    text = f"It sounded like {heard}. " * bool(heard) + f"What did {state.name(seat)} call?"
    calls = (Answer(one, "Rubik's Battle" if one == BATTLE else one.title()) for one in CALLS)
    likely = heard or BATTLE
    return Question(f"call-{key}", text, (*calls, DROP), confirms=likely, detail={"call_of": seat})


def really_out(key: str, state: Battle, ending: Move, out: Sequence[int]) -> Question:
    """A count has reached zero, and counts drift."""
    answers = [Answer("out", "Yes, out of cards", (ending,))]
    for seat, left in (
        (s, n) for s in out for n in LIKELY_LEFT if n < max(*state.piles, state.pot)
    ):
        label = f"{state.name(seat)} has {counted(left, 'card')} left"
        answers.append(Answer(f"has-{seat}-{left}", label, (_giving(state, seat, left),)))
    if is_assumed(ending):
        answers.append(Answer("wrong", "The call was wrong", (wrong_call(state, ending["seat"]),)))
    finished, names = state.apply(ending).finished, listed([state.name(seat) for seat in out])
    text = f"{finished.why if finished else ''} By my count that leaves {names} with no cards."
    return Question(f"out-{key}", f"{text} Is that right?", tuple(answers), confirms="out")


def _giving(state: Battle, seat: int, cards: int) -> Move:
    """The cards are counted off the largest heap, where a mistake matters least."""
    heaps = (*state.piles, state.pot)
    largest = heaps.index(max(heaps)) + 1
    *piles, pot = with_item(with_item(heaps, largest, max(heaps) - cards), seat, cards)
    return {"move": "adjust", "piles": piles, "pot": pot}


def unsure_card(key: str, state: Battle, seat: int, card: Card, shown: Exhibit | None) -> Question:
    doubt = f" ({card.doubt.rstrip('.')})" if card.doubt else ""
    text = f"I am not sure of {state.name(seat)}'s card{doubt}. What does it show?"
    choices = [
        (f"reading-{number}", "This instead" if number else "As read", shows)
        for number, shows in enumerate(readings(card)[:4])
    ]
    key = f"card-{key}-{seat}"
    return which_card(key, text, choices, DROP, shown, "reading-0", card_of=seat, shows=card.shows)


def no_reading(
    key: str,
    state: Battle,
    presser: int,
    missing: Sequence[int],
    lying: bool,
    heaped: bool,
    shown: Exhibit | None,
) -> Question:
    """`lying` says that every missing seat shows a card, though not a new one."""
    answers = [OLD_CARDS] * bool(state.cards)
    answers += [Answer(AS_READ, "The cards lying there are a new flip")] * lying
    whose = listed([state.name(seat) for seat in missing])
    lack = "cannot make out the card" if heaped else "have no new card"
    text = f"{state.name(presser)} pressed, but I {lack} from {whose}. Tap it in?"
    detail = {"cards_of": list(missing)}
    return Question(f"reading-{key}", text, (*answers, DROP), exhibit=shown, detail=detail)


def did_not_flip(
    key: str, state: Battle, seat: int, lying: bool, heaped: bool, shown: Exhibit | None
) -> Question:
    name = state.name(seat)
    emptied = {"move": "adjust", "piles": list(with_item(state.piles, seat, 0)), "pot": state.pot}
    answers = (
        Answer("out", f"Yes, {name} is out", (emptied, PASS) if state.cards else (emptied,)),
        *[Answer(AS_READ, f"No, the card there is {name}'s flip")] * lying,
        Answer(DISMISS, "No, wait"),
    )
    seen = f"{name}'s card seems to be covered. Or is" if heaped else f"{name} has not flipped. Is"
    text = f"{seen} {name} out of cards?"
    return Question(f"late-{key}-{seat}", text, answers, exhibit=shown, detail={"card_of": seat})


def win_in_doubt(flip: int, number: int) -> Question:
    text = f"New cards showed just after round {number} was won, and the picture may be late."
    advice = "If the call was for them, undo it and tap them in."
    return Question(f"doubt-{flip}", f"{text} {advice}", (Answer(DISMISS, "The ruling stands"),))


def who_took(number: int, flip: int, state: Battle, passed_at: int | None) -> Question:
    """`passed_at` is where the round's `pass` is in the record, if play has gone on."""
    in_play = passed_at is None
    answers = (
        *(
            Answer(f"seat-{s}", state.name(s), ({"move": "award", "seat": s},), replaces=passed_at)
            for s in state.still_in
        ),
        *(
            Answer(f"battle-{s}", f"{state.name(s)}, by a Battle", (battle,), replaces=passed_at)
            for s in state.still_in
            if state.matched(s) and s not in state.barred
            for battle in [call_of(state, s, BATTLE)]
        ),
        Answer("pot", "Nobody: they are in the pot", (PASS,), replaces=passed_at),
        *[Answer(DISMISS, "They are still in play")] * in_play,
    )
    text = f"The cards of round {number} were cleared away with no call. Who took them?"
    return Question(f"taken-{flip}", text, answers)


def who_took_heap(key: str, match: Match[Battle], at: int) -> Question:
    """The answer puts a round into the record, before its move number `at`."""
    state = match.states[at]
    endings = {f"seat-{s}": (state.name(s), {"move": "award", "seat": s}) for s in state.still_in}
    answers = (
        Answer(name, label, change=match.rewriting(at, at, (UNSEEN, ending)))
        for name, (label, ending) in {**endings, "pot": ("They are in the pot", PASS)}.items()
    )
    text = "A heap of cards was cleared away or covered before I could read it. Who took them?"
    return Question(f"lost-{key}", text, (*answers, Answer(DISMISS, "That was no round")))
