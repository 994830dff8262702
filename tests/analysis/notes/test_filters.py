import re

import pytest

from analysis.filter import Filter
from analysis.notes import delete_slice, recall, remember, save_slice, saved_slices
from coffee.errors import CoffeeError

PRIVATE = Filter(speaker="Anu", words="डर", cmi=(10, None), user=(("user.age", ("30",)),), system="plain")


def test_slices_are_kept_by_name_and_never_replaced():
    save_slice(" Worried ", PRIVATE)
    save_slice("Worried", PRIVATE)
    save_slice("joy", Filter(gold="joy"))
    with pytest.raises(CoffeeError, match="Another slice"):
        save_slice("Worried", Filter())
    with pytest.raises(CoffeeError, match="no name"):
        save_slice(" ", PRIVATE)
    assert list(saved_slices().items()) == [("joy", Filter(gold="joy")), ("Worried", PRIVATE)]
    delete_slice("joy")
    assert saved_slices() == {"Worried": PRIVATE}


def test_an_id_is_short_stable_and_not_derived_from_the_filter(tmp_path, monkeypatch):
    link = remember(PRIVATE)
    assert re.fullmatch("[0-9a-f]{12}", link)
    assert remember(PRIVATE) == link != remember(Filter(system="plain"))
    assert recall(link) == PRIVATE
    monkeypatch.setenv("COFFEE_HOME", str(tmp_path / "elsewhere"))
    assert remember(PRIVATE) != link
