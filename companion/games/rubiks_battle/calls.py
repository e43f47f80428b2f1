"""What a bare press counts as, and how a ruling on one is put right."""

from companion.frame.match import Change, Match, PlayedRound
from companion.frame.moves import Move, name_of
from companion.games.rubiks_battle.rules import CALLS, Battle, Face


def call(seat: int, named: str) -> Move:
    return {"move": "call", "seat": seat, "call": named}


def wrong_call(state: Battle, seat: int) -> Move:
    """There always is one: a card with a match has no colour of its own to call."""
    named = next(named for named in CALLS if named not in state.right_calls(seat))
    return {**call(seat, named), "assumed": True}


def assumed_call(state: Battle, seat: int) -> Move:
    """A right call if the seat has one, a colour before a Battle. Otherwise a wrong call."""
    right = state.right_calls(seat)
    return {**call(seat, right[0]), "assumed": True} if right else wrong_call(state, seat)


def is_assumed(move: Move) -> bool:
    return name_of(move) == "call" and move.get("assumed") is True


def overturned(match: Match[Battle], played: PlayedRound, pressed: list[int]) -> Change:
    """The win becomes a wrong call. The next who had pressed and has a right call wins instead."""
    state = match.states[played.end - 1]
    wrong = wrong_call(state, int(match.moves[played.end - 1]["seat"]))
    state = state.apply(wrong)
    ending = next(
        (
            assumed_call(state, seat)
            for seat in pressed
            if seat in state.cards and seat not in state.barred and state.right_calls(seat)
        ),
        {"move": "pass"},
    )
    return match.rewriting(played.end - 1, played.end, [wrong, ending])


def with_card(match: Match[Battle], seat: int, face: Face) -> Change:
    """One card in play was misread. The round's presses are judged again on the true card."""
    start = max(
        index
        for index in range(match.round_start, len(match.moves))
        if name_of(match.moves[index]) == "flip"
    )
    flip = match.moves[start]
    cards = [list(face) if other == seat else card for other, card in enumerate(flip["cards"], 1)]
    moves: list[Move] = [{**flip, "cards": cards}]
    state = match.states[start].apply(moves[0])
    for move in match.moves[start + 1 :]:
        if not state.cards:
            break
        moves.append(
            {**move, **assumed_call(state, int(move["seat"]))} if is_assumed(move) else move
        )
        state = state.apply(moves[-1])
    return Change(start, tuple(moves))
