"""Questions for the host and notices for everyone. None names the colour of a face-down tile."""

from collections import Counter
from itertools import product

from companion.engine.asking import readings, which_card
from companion.engine.moves import Move, counted, listed
from companion.engine.questions import Answer, Exhibit, Lesson, Question
from companion.engine.tops import Top
from companion.games.ballads.claims import Showing
from companion.games.ballads.pieces import CARDS, CARDS_IN_A_CLAIM, COLOURS, colour_of, spoken_claim
from companion.games.ballads.rules import Ballads
from companion.games.ballads.tiles import Doubt, Flips

MOST_CLAIMS = 4
MOST_NAMED = 2
"""More tiles than this are counted, not named. The page marks them all."""

# Answers that record nothing, and that the watcher acts on.
NO_CLAIM = Answer("no-claim", "No claim")
NOT_THEIRS = Answer("not-theirs", "No, someone else’s")
FACE_DOWN = Answer("down", "It is face down")


def about_unread(key: str, name: str, seat: int, shown: Exhibit | None) -> Question:
    text = f"I cannot read {name}’s cards. What is the claim?"
    return Question(f"unread-{key}", text, (NO_CLAIM,), exhibit=shown, detail={"claim_of": seat})


def side_by_side(name: str) -> str:
    return f"Lay {name}’s three cards side by side, please."


def about_cards(
    key: str, state: Ballads, seat: int, showing: Showing, shown: Exhibit | None
) -> Question:
    name, count = state.name(seat), len(showing.cards)
    answers: list[Answer] = []
    for number, cards in enumerate(_likely_claims(showing)):
        move: Move = {"move": "claim", "seat": seat, "cards": list(cards)}
        answers.append(Answer(f"claim-{number}", spoken_claim(cards).capitalize(), (move,), cards))
    texts = {
        "unsure": f"I am not sure of {name}’s cards. What are they?",
        "count": f"I can see {counted(count, 'new card')} by {name}. What is the claim?",
        "whose": f"{name} buzzed, but these cards lie in front of someone else. Are they {name}’s?",
    }
    return Question(
        f"cards-{key}-{'-'.join(str(one.id) for one in showing.cards)}",
        texts[showing.doubt or "unsure"],
        (*answers, NOT_THEIRS if showing.doubt == "whose" else NO_CLAIM),
        exhibit=shown,
        confirms=answers[0].id,
        detail={"claim_of": seat},
    )


def _likely_claims(showing: Showing) -> list[tuple[str, ...]]:
    """The cards as read, then three of a kind that was seen, then the reader's second thoughts."""
    alike = [(kind,) * CARDS_IN_A_CLAIM for kind, _ in Counter(showing.kinds).most_common(2)]
    if len(showing.cards) != CARDS_IN_A_CLAIM:
        return alike
    as_read, *others = product(
        *([s[0] for s in readings(one.card) if s[0] in CARDS] for one in showing.cards)
    )
    return list(dict.fromkeys((as_read, alike[0], *others)))[:MOST_CLAIMS]


def lessons(claim: Move, question: Question) -> list[Lesson]:
    """Only one of the question's own answers names the cards in the order in which they lay."""
    offered = any(claim is move for answer in question.answers for move in answer.moves)
    if not offered or question.exhibit is None or len(question.exhibit.cards) != CARDS_IN_A_CLAIM:
        return []
    return [
        Lesson(question.exhibit.picture, card, (kind,))
        for card, kind in zip(question.exhibit.cards, claim["cards"], strict=True)
        if card.shows != (kind,) or not card.sure
    ]


def about_tile(
    key: str, state: Ballads, doubt: Doubt, seen: Top, shown: Exhibit | None
) -> Question:
    """Every colour is offered, so the answers say nothing of the tiles that are hidden."""
    spot, trouble = doubt.spot, doubt.trouble
    colour = None if trouble == "unread" else colour_of(seen.card)
    tile = f"the tile at {spot}"
    texts = {
        "unsure": f"I am not sure of {tile}. What does it show?",
        "unread": f"I cannot read {tile}. What does it show?",
        "impossible": f"I read {tile} as {colour}, which does not fit the record. What is it?",
        "changed": f"The record has another colour for {tile}. Is it really {colour}?",
        "fifth": f"That makes five {colour} tiles. Correct another, or say what {tile} is.",
        "differs": f"The record has {tile} as {state.face_up.get(spot)}, but it looks {colour}.",
    }
    colours = sorted(COLOURS, key=lambda one: one != colour)
    if trouble == "differs":
        colours = [state.face_up[spot]]
    elif trouble in ("changed", "fifth"):
        colours = colours[1:]
    choices = [(one, one.capitalize(), (f"tile-{one}",)) for one in colours]
    key = f"tile-{key}-{spot.row}-{spot.column}-{trouble}-{colour}"
    likely = (colour or FACE_DOWN.id) if trouble == "unsure" else None
    about = {"at": list(spot), "trouble": trouble, "colour": colour}
    return which_card(key, texts[trouble], choices, FACE_DOWN, shown, likely, **about)


def notice(state: Ballads, flips: Flips) -> str:
    """What to turn back, and why."""
    if not flips.astray:
        return ""
    reward = state.reward
    owed = f"{state.name(reward.seat)} turns {reward}" if reward else ""
    if flips.too_many:
        return f"Too many tiles: {owed}. Turn the extra back."
    orders = []
    for up, side in ((False, "down"), (True, "up")):
        spots = [spot for spot in flips.astray if (spot in state.face_up) == up]
        named = listed([f"the tile at {spot}" for spot in spots])
        if spots:
            tiles = named if len(spots) <= MOST_NAMED else counted(len(spots), "marked tile")
            orders.append(f"Turn {tiles} face {side}.")
    return " ".join((*orders, f"Then {owed}." if owed else "No reward is owed."))


def dealing(state: Ballads) -> str:
    if state.sits_out:
        return f"Play on without {state.name(state.sits_out)}."
    return f"{state.name(state.dealer)} deals."
