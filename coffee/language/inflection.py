"""Hindi's regular endings."""

from typing import NamedTuple


class Ending(NamedTuple):
    devanagari: str
    spellings: tuple[str, ...]
    """The standard one first."""


def _endings(table: str) -> list[Ending]:
    pairs = (item.split(":") for item in table.split())
    return [Ending(devanagari, tuple(spellings.split(","))) for devanagari, spellings in pairs]


_ANY_VERB = ": ना:na ने:ne नी:ni ता:ta ते:te ती:ti तीं:tin कर:kar,kr के:ke नेवाला:newala,nevala नेवाले:newale,nevale"
_CONSONANT_VERB = """ा:a ी:i े:e ीं:in ो:o ें:ein,en ूँ:un,u,oon,oo िए:iye,ie िये:iye िएगा:iyega,iega ियो:iyo
    ूँगा:unga,oonga,uga ूँगी:ungi,oongi,ugi ेगा:ega ेगी:egi ेंगे:enge,ege,einge ेंगी:engi ोगे:oge ोगी:ogi"""
_VOWEL_VERB = """या:ya ई:yi,i,ee यी:yi ए:ye,e,y ये:ye ईं:yin ओ:o एँ:yein,yen,en ऊँ:un,u,oon,oo इए:iye,ie इये:iye
    इएगा:iyega,iega ऊँगा:unga,oonga,uga ऊँगी:ungi,oongi,ugi एगा:yega,ega येगा:yega एगी:yegi,egi येगी:yegi
    एँगे:yenge,enge,yege येंगे:yenge एँगी:yengi,engi ओगे:oge ओगी:ogi"""

ENDINGS = {
    "consonant verb": _endings(f"{_ANY_VERB} {_CONSONANT_VERB}"),
    "vowel verb": _endings(f"{_ANY_VERB} {_VOWEL_VERB}"),
    "adjective in a": _endings("ी:i े:e ों:on,o"),
    "noun in a": _endings("े:e ों:on,o ाएँ:ayein,aen,ayen ाओं:aon"),
    "noun in i": _endings("ियाँ:iyan,iyaan,iya ियों:iyon,iyo"),
    "consonant noun": _endings("ें:ein,en,e ों:on,o"),
}
"""By the class of stem that takes them."""


def stem(devanagari: str, roman: str, part: str) -> tuple[str, str, str] | None:
    """The class, Devanagari stem and Roman stem of a dictionary form, or None if it does not inflect."""
    if part == "v" and devanagari.endswith("ना") and roman.endswith("na"):
        vowel = devanagari[-3] in "आाीूेो"
        return "vowel verb" if vowel else "consonant verb", devanagari[:-2], roman[:-2]
    if part in ("n", "adj") and devanagari.endswith("ा") and roman.endswith("a"):
        return "noun in a" if part == "n" else "adjective in a", devanagari[:-1], roman.rstrip("a")
    if part == "n" and devanagari.endswith("ी") and roman.endswith("i"):
        return "noun in i", devanagari[:-1], roman[:-1]
    if part in ("n", "adj") and ("क" <= devanagari[-1] <= "ह" or devanagari.endswith("\u093c")):
        return "consonant noun", devanagari, roman
    return None
