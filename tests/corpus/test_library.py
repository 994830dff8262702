from dataclasses import replace
from pathlib import Path

import pytest

from coffee.corpus import Corpus, Dialogue, Turn, fingerprint, library
from coffee.errors import CoffeeError

TURN = Turn("मीरा", "late\nहै\u2028😠", "anger", {"setting": "home", "age": "24"}, {0: "en"})
CORPUS = Corpus("../private chat.txt", (Dialogue("a", (TURN, Turn("", "ok"))),), "WhatsApp chat", {"system lines": 2})


def test_save_list_load_delete():
    assert library.entries() == []
    corpus_id = library.save(CORPUS)
    assert library.save(CORPUS) == corpus_id
    assert corpus_id.isalnum()
    (entry,) = library.entries()
    assert (entry.id, entry.name, entry.dialogues, entry.turns) == (corpus_id, CORPUS.name, 1, 2)
    assert library.load(corpus_id) == CORPUS
    library.delete(corpus_id)
    assert library.entries() == []
    with pytest.raises(CoffeeError, match="not saved"):
        library.load(corpus_id)


@pytest.mark.parametrize(
    "change", [{"speaker": "x"}, {"text": "x"}, {"gold": None}, {"extras": {}}, {"languages": {0: "hi"}}]
)
def test_the_fingerprint_follows_every_field(change):
    changed = replace(CORPUS, dialogues=(Dialogue("a", (replace(TURN, **change), Turn("", "ok"))),))
    assert fingerprint(changed) != fingerprint(CORPUS)


def test_the_fingerprint_ignores_name_and_form():
    assert fingerprint(Corpus("other", CORPUS.dialogues)) == fingerprint(CORPUS)


@pytest.mark.parametrize("action", [library.load, library.delete])
def test_an_id_cannot_leave_the_library(action, coffee_home):
    corpus_id = library.save(CORPUS)
    outside = coffee_home / "outside.jsonl"
    outside.write_bytes((coffee_home / "corpora" / f"{corpus_id}.jsonl").read_bytes())
    for wrong in ("../outside", str(coffee_home / "outside"), corpus_id + "\n", "", "\0"):
        with pytest.raises(CoffeeError, match="not saved"):
            action(wrong)
    assert outside.exists()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:10], "damaged"),
        (lambda text: text.split("\n")[0], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Another version"),
    ],
)
def test_an_unreadable_corpus_is_still_listed(damage, cause, coffee_home):
    corpus_id = library.save(CORPUS)
    (path,) = (coffee_home / "corpora").iterdir()
    path.write_text(damage(path.read_text()))
    assert [entry.id for entry in library.entries()] == [corpus_id]
    with pytest.raises(CoffeeError, match=cause):
        library.load(corpus_id)


def test_a_failed_save_leaves_nothing(monkeypatch, coffee_home):
    def full(self, target):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(CoffeeError, match="No space left"):
        library.save(CORPUS)
    assert list((coffee_home / "corpora").iterdir()) == []


def test_a_file_that_windows_holds_open_gives_no_traceback(monkeypatch):
    def held(*_, **__):
        raise PermissionError(13, "The file is being used by another process")

    corpus_id = library.save(CORPUS)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", held)
        patch.setattr(Path, "unlink", held)
        assert library.entries() == []
        with pytest.raises(CoffeeError, match="another process"):
            library.delete(corpus_id)
    assert library.load(corpus_id) == CORPUS
