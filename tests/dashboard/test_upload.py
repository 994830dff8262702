from streamlit.testing.v1 import AppTest

from coffee.corpus import library


def page():
    from dashboard.parts.upload import Upload, upload_preview

    rows = b"speaker,text,emotion\nAnu,haan,Happy\nANU,nahi,bored\nDev,uff,Irritated\n"
    upload_preview(Upload("own-labels", "study.csv", rows))


def test_own_labels_are_previewed_and_kept_as_what_they_count_as():
    app = AppTest.from_function(page, default_timeout=60).run()
    app.selectbox("data-label-own-labels-bored").select("(no label)")
    app.selectbox("data-label-own-labels-irritated").select("anger").run()
    assert app.markdown[-1].value == "**1 dialogue, 3 turns, 2 speakers**, 2 with a gold label"
    assert app.dataframe[0].value["turn"].tolist() == [1, 2, 3]
    app.button[0].click().run()
    kept = library.load(library.entries()[0].id)
    assert [(turn.speaker, turn.gold) for turn in kept.turns()] == [("Anu", "joy"), ("ANU", None), ("Dev", "anger")]
