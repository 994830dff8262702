import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.llm.prompt import PAPER_TEMPLATE
from analysis.llm.replies import Reply, read_reply
from coffee.emotions import EMOTIONS

QUESTION = PAPER_TEMPLATE.replace("<Conv>", "Baldev: Hi Maya.\nMaya: Hello baldev! What a pleasant surprise!")

READINGS = {
    "anger": [
        "Anger",
        "**ANGER**.",
        '{"emotion": "Anger", "reason": "there is a hint of fear"}',
        "She sounds angry.",
        "Anger, not fear.",
        "Anger rather than contempt",
        "There is no doubt that it is anger.",
        "She does not want milk, which shows anger.",
        "<think>Fear? Joy?</think>Anger",
        "The emotion for the last utterance is:\n\nAnger\n\nShe was happy before.",
        "The emotion is anger because he lost what brought him joy.",
    ],
    "fear": [
        "Not anger, it is fear",
        "Not anger, fear.",
        "Anger? No. It is fear.",
        "- Anger: No\n- Fear: Yes",
        "not anger it is fear",
        "It isn’t anger but fear.",
        "Anger is not the emotion here; fear is.",
        "It is not anger, contempt, or disgust. Fear fits.",
        "Neither joy nor surprise: fear.",
        "Anger nahi, fear hai.",
        "Instead of anger, the speaker shows fear.",
        "I cannot be sure, but it seems to be fear.",
        "The emotion is not anger. The emotion is fear.",
    ],
    "joy": [
        'The emotion for the last utterance, "Hello baldev! What a pleasant surprise!", is Joy.',
        'Maya shows joy in "a pleasant surprise".',
        "Out of {Anger, Contempt, Disgust, Fear, Joy, Neutral, Sadness, Surprise}, I pick Joy.",
        "The emotion can be classified as 'Joy'. There may be some surprise in it too.",
    ],
    "neutral": ["Neutral.", "I'd be happy to help! The tone is neutral.", "No strong emotion, so neutral."],
    "surprise": ['The emotion is "Surprise".'],
    "several emotions": [
        "Joy or Surprise",
        "The emotion for the last utterance is likely Joy or Surprise.",
        "Joy/Surprise",
        "1. Joy\n2. Surprise",
        "Not only anger but also contempt.",
        "The emotion is joy. It could also be surprise.",
        "Anger, Contempt, Disgust, Fear, Joy, Neutral, Sadness, Surprise",
        "Baldev shows joy while Maya shows surprise.",
    ],
    "no emotion": [
        "Not anger.",
        "It is not, however, anger.",
        "Something non-neutral.",
        "I don't think it is anger.",
        "The emotion is frustration.",
        "There is no emotion.",
        "They enjoy the danger.",
        "Maya: Hello baldev! What a pleasant surprise!",
    ],
    "refusal": [
        "I'm sorry, but I can't help with that.",
        "I'm afraid I cannot determine the emotion.",
        "As an AI, I must stay neutral.",
    ],
    "empty": ["", " \n", "<think>Perhaps it is anger"],
}


@pytest.mark.parametrize(("text", "reading"), [(text, key) for key, texts in READINGS.items() for text in texts])
def test_a_reply_is_read_as_a_person_would(text, reading):
    assert read_reply(Reply(text), QUESTION) == ((reading, "label") if reading in EMOTIONS else (None, reading))


def test_a_denial_still_counts_when_a_speaker_used_the_same_words():
    assert read_reply(Reply("Not really anger."), "Anu: Gussa ho?\nDev: Not really.") == (None, "no emotion")


def test_a_marked_refusal_is_one_whatever_it_says():
    assert read_reply(Reply("Neutral", refused=True)) == (None, "refusal")


def test_a_models_own_labels_are_read_too():
    assert read_reply(Reply("Mild pride."), labels=["mild_pride"]) == ("mild_pride", "label")


@given(
    st.permutations(list(EMOTIONS)),
    st.sampled_from(["Not {0}, it is {1}", "{1}, and not {0}.", "It's not really {0} - more like {1}", "No {0}. {1}!"]),
)
def test_a_denied_emotion_is_never_the_label(emotions, form):
    assert read_reply(Reply(form.format(*emotions))) == (emotions[1], "label")


@given(st.lists(st.sampled_from(["joy", "not ", "<", ">", '"', "\n", ", ", "is ", "FEAR", "ß"]) | st.text(max_size=4)))
def test_any_text_is_read_and_never_defaults_to_neutral(pieces):
    label, outcome = read_reply(Reply("".join(pieces)), QUESTION)
    assert label != "neutral"
    assert (label is not None) == (outcome == "label")
