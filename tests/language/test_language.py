import pytest
from hypothesis import given
from hypothesis import strategies as st

from coffee.language.lexicon import LEXICON, lexicon
from coffee.language.pipeline import LanguagePipeline
from coffee.language.romanise import romanise
from coffee.language.tokens import is_devanagari


@pytest.fixture(scope="module")
def analyse():
    pipeline = LanguagePipeline()
    return lambda text, given=None: pipeline.analyse([text], [given or {}])[0]


def topics(tokens):
    return [token.topic for token in tokens if token.topic]


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("main to ghar me hi hoon", "hi hi hi hi hi hi"),
        ("tell me the way to town", "en en en en en en"),
        ("the main reason", "en en en"),
        ("ok main call karta hoon", "en hi en hi hi"),
        ("office me meeting hai", "en hi en hi"),
        ("wo log kal yahan the", "hi hi hi hi hi"),
        ("Rahul, meeting 5 baje hai 😀", "name other en other hi hi other"),
        ("कल Zorawar का ऑफिस बंद है।", "hi name hi en hi hi other"),
    ],
)
def test_word_languages_follow_the_neighbours(analyse, text, languages):
    assert [token.language for token in analyse(text)] == languages.split()


def test_the_transcribers_tags_override_ours(analyse):
    assert [(t.language, t.english) for t in analyse("the main road", {4: "hi"})][1] == ("hi", "I")


@pytest.mark.parametrize(
    "text",
    [
        "mjhe bohot dar lag rha h",
        "MUJHE BAHUT DARRRRR LAG RAHA HAI",
        "मुझे बहुत डर लग रहा है",
        "mujhe bht darr lg raha hai",
    ],
)
def test_spellings_and_scripts_meet(analyse, text):
    assert " ".join(token.standard for token in analyse(text)) == "mujhe bahut darr lag raha hai"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mujhe darr nahi hai", ["fear", "not"]),
        ("gussa mat karo", ["anger", "not"]),
        ("I don't like the noise", ["not", "like", "noise"]),
        ("chalo na", ["go"]),
        ("wo na aaye", ["not", "come"]),
        ("usne roti kha li", ["flatbread", "eat"]),
        ("haan toh phir!", []),
    ],
)
def test_topics_keep_negation_and_drop_stop_words(analyse, text, expected):
    assert topics(analyse(text)) == expected


@pytest.mark.parametrize(
    ("word", "devanagari", "english"),
    [
        ("chhodunga", "छोड़ूँगा", "leave"),
        ("royegi", "रोएगी", "cry"),
        ("ladkiyon", "लड़कियों", "girl"),
        ("dekha", "देखा", "see"),
        ("kamre", "कमरे", "room"),
        ("kitaabein", "किताबें", "book"),
        ("\u092e\u095b\u093e\u0915", "मज़ाक", "joke"),
        ("मजाक", "मज़ाक", "joke"),
    ],
)
def test_inflections_and_nuktas(analyse, word, devanagari, english):
    token = analyse(word, {0: "hi"})[0]
    assert (token.devanagari, token.english) == (devanagari, english)


@pytest.mark.parametrize(("word", "english"), [("kaar", "car"), ("jaanate", "know"), ("gussaa", "anger")])
def test_a_sound_alike_entry_yields_only_to_a_real_word(analyse, word, english):
    assert analyse(word, {0: "hi"})[0].english == english


def test_a_word_outside_the_lexicon_is_transliterated_but_not_glossed(analyse):
    assert lexicon().find("bhuskhalan") is None
    token = analyse("bhuskhalan", {0: "hi"})[0]
    assert (token.devanagari, token.english, token.topic) == ("भूस्खलन", None, None)


@pytest.mark.parametrize(("word", "roman"), [("कमल", "kamal"), ("चमकता", "chamakta"), ("झुमरी", "jhumri"), ("न", "na")])
def test_romanising_drops_the_silent_vowel(word, roman):
    assert romanise(word) == roman


@given(st.text(st.sampled_from("aeihkmnr 'AŽ.!?😀़्ािकमर।१\u200d\n") | st.characters(), max_size=40))
def test_any_text_gives_tokens_that_point_back_into_it(analyse, text):
    tokens = analyse(text)
    assert all(text[token.start :].startswith(token.text) for token in tokens)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())


def test_the_lexicon_is_well_formed():
    entries = [line.split("\t") for line in LEXICON.read_text(encoding="utf-8").splitlines()]
    assert sum(part not in ("loan", "stop") for _, _, part, _ in entries) > 5000
    for devanagari, spellings, part, english in entries:
        assert is_devanagari(devanagari) and spellings.isascii() and spellings.islower()
        assert part in "n v adj adv intj num form stop aux neg loan".split()
        assert english and not set(english) & set("/,|;"), "one sense a word"
