"""The questions, in plain words. None names a card that has gone face down again."""

from companion.engine.asking import readings
from companion.engine.match import Match
from companion.engine.moves import listed
from companion.engine.questions import Answer, Question
from companion.games.rookie.choices import RESTART, SKIP, distinct, owed_moves, turn
from companion.games.rookie.corrections import handed_to
from companion.games.rookie.judging import Doubt
from companion.games.rookie.rules import Rookie
from companion.games.rookie.telling import describe
from companion.games.rookie.turns import Turned

MOST_ANSWERS = 6
IGNORE = Answer("ignore", "Don’t count that card")
BY_HAND = {"tap": True}
"""The page then offers the nine piles, to tap in a card that the camera missed."""


def ask_owed(match: Match[Rookie], waiting: Turned) -> Question:
    """Play has gone on, and the camera could not see what was done with the cards."""
    state = match.state
    name = state.name(state.actor)
    moves = distinct(state, owed_moves(state))[:MOST_ANSWERS]
    texts = {
        "lay": f"Where did {name} lay the pair?",
        "steal": f"Whose cards did {name} steal?",
        "spread": f"What is on top of {name}’s piles now?",
    }
    return Question(
        f"owed-{len(match.moves)}-{waiting.seen.id}",
        texts[moves[0]["move"]],
        tuple(Answer(str(n), describe(state, move), (move,)) for n, move in enumerate(moves)),
        seat=state.actor,
        detail={"owed": True},
    )


def ask_whose_turn(match: Match[Rookie], seat: int) -> Question | None:
    """The pair went to another seat's piles, as it would after a turn that the camera missed."""
    state = match.state
    change = handed_to(match, seat)
    if change is None:
        return None
    name, player = state.name(seat), state.name(state.player)
    return Question(
        f"whose-{match.log.last_id}-{len(match.moves)}",
        f"The pair went to {name}’s piles, but I have this as {player}’s turn. Whose is it?",
        (Answer("missed", f"{name}’s", change=change), Answer("theirs", f"{player}’s")),
        detail={"whose": True},
    )


def ask(match: Match[Rookie], doubt: Doubt, serial: str) -> Question:
    """`serial` tells this question from the same one before an undo."""
    card = doubt.card
    if card is None or doubt.trouble == "lost":
        text, answers = _lost(match, doubt)
        name = f"{doubt.trouble}-{len(match.moves)}-{serial}"
        likeliest = answers[0].id if len(answers) > 1 else None
        return Question(name, text, answers, confirms=likeliest, detail=BY_HAND)
    name = f"{doubt.trouble}-{len(match.moves)}-{card.seen.id}"
    if doubt.trouble == "unread":
        return Question(name, *_unread(match.state, doubt.piles[0]))
    if doubt.trouble == "order":
        return Question(name, *_order(doubt))
    wordings = {"card": _card, "source": _source, "misplaced": _misplaced, "extra": _extra}
    text, answers = wordings[doubt.trouble](match.state, doubt, card)
    likeliest = answers[0].id if doubt.trouble == "extra" else None
    return Question(
        name,
        text,
        (*answers, IGNORE),
        exhibit=card.seen.exhibit,
        confirms=likeliest,
        detail={"secret": card.seen.gone},
    )


Wording = tuple[str, tuple[Answer, ...]]


def _card(state: Rookie, doubt: Doubt, card: Turned) -> Wording:
    """The likeliest kinds come first, but only while everyone can see the card."""
    likely = [] if card.seen.gone else [shows[0] for shows in readings(card.seen.card)]
    kinds = [kind for kind in dict.fromkeys((*likely, *state.left)) if state.left.get(kind)]
    answers = tuple(Answer(f"kind:{kind}", kind.capitalize(), shows=(kind,)) for kind in kinds)
    return f"Which card was turned on pile {card.place}?", answers


def _unread(state: Rookie, pile: int) -> Wording:
    kinds = (kind for kind, left in state.left.items() if left)
    answers = (Answer(f"turned:{kind}", kind.capitalize(), (turn(pile, kind),)) for kind in kinds)
    text = f"I could not read pile {pile}. Was a card turned there first?"
    return text, (*answers, Answer("alone", "No, none was"))


def _order(doubt: Doubt) -> Wording:
    answers = tuple(Answer(f"first:{pile}", f"Pile {pile}") for pile in doubt.piles)
    return f"The camera stalled while {_piles(doubt)} were turned. Which was first?", answers


def _source(state: Rookie, doubt: Doubt, card: Turned) -> Wording:
    if not doubt.piles:
        return f"Pile {card.place} should be used up, but a card was turned there.", ()
    answers = tuple(Answer(f"from:{pile}", f"Pile {pile}") for pile in doubt.piles)
    return f"Which pile did the card on place {card.place} come from?", answers


def _misplaced(state: Rookie, doubt: Doubt, card: Turned) -> Wording:
    answers = tuple(Answer(f"to:{place}", f"It goes on place {place}") for place in doubt.piles)
    return f"The card from pile {card.place} must fill an empty place. Move it there.", answers


def _extra(state: Rookie, doubt: Doubt, card: Turned) -> Wording:
    name = state.name(state.player)
    answers = [Answer("count", f"It is {name}’s first card")]
    if len(doubt.piles) == 1:
        answers.append(Answer("both", f"{name} is playing both cards"))
    text = f"Pile {card.place} was turned with {_piles(doubt)} still face up. Does it count?"
    return text, tuple(answers)


def _lost(match: Match[Rookie], doubt: Doubt) -> Wording:
    state = match.state
    name = state.name(state.player)
    blocked = doubt.card is not None and doubt.card.place in state.face_up
    keep = IGNORE if blocked else Answer("keep", "Nothing: carry on")
    if state.open:
        text = f"The table is open, but {_piles(doubt)} went face down. What happened?"
        return text, (Answer("restart", f"{name} started again", (RESTART,)), keep)
    text = f"{name}’s first card has gone, and the camera saw no second. What happened?"
    last = match.last("turn") or 0
    if state.even and match.moves[last].get("to"):
        return text, (keep,)
    return text, (
        Answer("missed", f"{name} found no pair", (SKIP,), replaces=last),
        Answer("again", f"{name} is starting again", replaces=last),
        keep,
    )


def _piles(doubt: Doubt) -> str:
    return ("pile " if len(doubt.piles) == 1 else "piles ") + listed(list(map(str, doubt.piles)))
