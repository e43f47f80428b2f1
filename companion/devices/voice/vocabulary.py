"""What can be called, and the other things that people say at a table."""

_BATTLE = ("B AE T AH L", "B AE D AH L", "B AE T L", "B AA T AH L")
_CRISP_BATTLE = ("B AE SIL T AH L", "B AE SIL T UH L", "B AE T S AH L", "B AE T OW")

PRONUNCIATIONS = {
    "white": ("W AY T", "W AY", "HH W AY T", "W AY SIL T", "W AA IY T"),
    "yellow": ("Y EH L OW", "Y EH L AH", "IY EH L OW", "Y EH L AH UW"),
    "orange": (
        *("AO R AH N JH", "AO R IH N JH", "AA R IH N JH", "AO R IH N CH"),
        *("AO R N JH", "AO R N SIL CH", "AO ER N JH"),
    ),
    "red": ("R EH D", "R EH T", "R AE D", "R EY D", "R EH D AH", "R EH SIL D", "ER EH D"),
    "green": ("G R IY N", "K R IY N"),
    "blue": ("B L UW", "B AH L UW"),
    "battle": tuple(
        rubiks + battle
        for rubiks in ("", "R UW B IH K S ", "R UW B IH K ", "R UW B IH K S SIL ")
        for battle in _BATTLE + _CRISP_BATTLE
    ),
}
"""In the dictionary's phones: American and British, careful or hurried."""

TABLE_TALK = """
about again ah all already and animal any apple are argh around aw away baby back bad ball battery
be bed been before bell below better big bird bit black blow boo book bottle boy bread bright brown
bubble but call came can card cards cat cattle change cheat clean clue cold come cool cream cube dad
day did dinner do dog done door down draw dream drink eat eh eight end er every fall fellow fine
first five flew flip follow food for forward four fred friend fun game garden get give glow glue go
going gold good got great grey grin ha hand hang happy has have he head hello help here hey hi him
hmm home house how huh hurry i it jump keep kitchen know last late learn left lemon let light lights
like line little long look lose lost love low make many match me mean men middle mine mom money more
morning move much mum music my new next nice night nine no nope not nothing now off oh okay old on
one only ooh oops open or other ouch our out over ow people pick pile pillow pink play please point
pull purple put queen quick quite rabbit radio rain ran read ready real really rest ride right ring
road room rubik rubik's ruby rule run sad said same saw say score screen see seven she shh should
show silver sit six sleep slow so some sorry start stop sure table take tea ten thank thanks that
them then there they think this three through time today tree true try turn two ugh uh um under up
us very wait walk want warm was watch water way we well went wet what wheel when where which while
who whoa why will win window wine wire with won wood word work would wow wrong yay yeah year yell
yep yes yet you your zero
"""
"""A sound that fits one of these clearly better than a call is not a sure call."""
