"""English words: their standard spelling, and which of them carry a topic."""

from functools import lru_cache

from coffee.language.frequency import english_frequency
from coffee.language.spelling import unstretched

_CHAT = {"plz": "please", "pls": "please", "u": "you", "ur": "your", "r": "are", "thx": "thanks", "thnx": "thanks"}
_CHAT |= {"sry": "sorry", "gud": "good", "msg": "message", "bcz": "because", "coz": "because", "okay": "ok"}

NEGATIONS = frozenset(
    """no not never nothing nobody none neither nor cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt
    shouldnt couldnt havent hasnt hadnt aint""".split()
)

STOP_WORDS = frozenset(
    """a about above actually after again all also am an and any anyway are as at basically be because been before being
    below between both but by can could did do does doing during each either else even ever few for from further had
    has have having he her here hers herself him himself his how i if im in into is it its itself ive just let lets may
    me might mine more most must my myself now of off ok okay on once only onto or other our ours ourselves own quite
    rather really same shall she should so some such than that thats the their theirs them themselves then there these
    they this those through to too u until upon ur us very was we well were what whats when where whether which while
    who whom whose why will with would ya yeah yes yet you your youre yours yourself yourselves""".split()
)


def english_topic(word: str) -> str | None:
    """The topic that a lower-case English word gives: None for a stop word, "not" for a negation."""
    if word in ("never", "nothing", "nobody"):
        return word
    if word in NEGATIONS or word.endswith("n't"):
        return "not"
    stem = word.partition("'")[0]
    return stem if len(stem) > 1 and stem not in STOP_WORDS else None


@lru_cache(maxsize=2**16)
def standard_english(word: str) -> str:
    """A lower-case word without stretched letters or chat shortening."""
    return max([_CHAT.get(form) or form for form in unstretched(word)], key=english_frequency)
