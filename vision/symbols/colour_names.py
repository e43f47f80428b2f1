"""Which labels name a colour, and so carry to every card of that colour."""

import re

from vision.card import Card

_NAMES = """
    red orange yellow green blue purple violet pink brown cyan magenta teal turquoise lilac lime
    crimson scarlet maroon navy indigo gold amber olive aqua mauve lavender
    rouge jaune vert verte bleu bleue rose marron
    rot gelb grün gruen blau lila violett rosa braun türkis
    rojo roja naranja amarillo amarilla verde azul morado morada violeta marrón
    rosso arancione giallo blu viola marrone vermelho laranja amarelo roxo
    rood oranje geel groen blauw paars roze bruin
"""
BLACKS = ("black", "noir", "noire", "schwarz", "negro", "negra", "nero", "preto", "zwart")
_COLOUR = re.compile(rf"((light|dark|pale)[ _-]?)?({'|'.join(_NAMES.split())})")


def is_colour(label: str) -> bool:
    return label in BLACKS or bool(_COLOUR.fullmatch(label))


def is_pictured(card: Card | None) -> bool:
    """It is sure, and by its picture: not by colours, which a lamp can change."""
    return card is not None and card.sure and len(card.shows) == 1 and not is_colour(card.shows[0])
