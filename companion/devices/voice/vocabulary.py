"""What can be called, and the other things that people say at a table."""

PRONUNCIATIONS = {
    "white": ("W AY T", "W AY", "HH W AY T"),
    "yellow": ("Y EH L OW", "Y EH L AH", "Y AE L OW"),
    "orange": ("AO R AH N JH", "AO R IH N JH", "AA R IH N JH", "AO R N JH", "AO R IH N CH"),
    "red": ("R EH D", "R EH T", "R AE D"),
    "green": ("G R IY N", "K R IY N"),
    "blue": ("B L UW", "B AH L UW"),
    "battle": tuple(
        f"{rubiks}{battle}"
        for rubiks in ("", "R UW B IH K S ", "R UW B IH K ")
        for battle in ("B AE T AH L", "B AA T AH L", "B AE T L", "B AE D AH L")
    ),
}
"""In the dictionary's phones: American and British, careful and hurried."""

TABLE_TALK = """
again ah all and are argh aw back bad ball battery be been better big blow boo bottle boy bread but
came can card cards cheat clean come cool cream cube dad did do done draw eh end er fine first flip
for four fred get give go good got great grin ha hang he hello help here hey hi hmm how huh hurry i
it keep know late let like look lose lost match me mean mine mom more move mum my new next nice night
no nope not now oh okay one ooh oops or ouch our out over ow play please point queen quick quite
rain ran read ready really ride right ring road rubik rubik's ruby run said same score screen see she shh sit
six slow so sorry start stop ten thanks that then there they this three time true try turn two ugh uh
um wait want was way we well went wet what when where which while who whoa why win wine with won
wow wrong yay yeah yell yep yes yet you your
"""
"""A sound that fits one of these clearly better than a call is not a sure call."""
