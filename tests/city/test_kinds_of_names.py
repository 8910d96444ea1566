import pandas as pd
import pytest

from engine.city.kinds import is_chain, kinds_of


def test_a_name_that_ends_in_a_known_square_is_not_a_square():
    names = pd.Series(
        ["Mill Square", "Lux Mill Square", "Lux Hotel\u2014Mill Square", "Old Oak Square"]
    )
    kinds = kinds_of(pd.Series([""] * len(names)), names)
    assert kinds.tolist() == ["park", "unknown", "hotel", "park"]


@pytest.mark.parametrize(
    ("category", "name", "kind"),
    [
        ("Deli / Bodega", "", "restaurant"),
        ("Fish & Chips Shop", "", "restaurant"),
        ("Skate Park", "", "fitness"),
        ("Train Station", "", "railway"),
        ("Bus Station", "", "transit"),
        ("Building", "Mill Palace", "landmark"),
        ("Government Building", "", "office"),
        ("College Science Building", "", "campus"),
        ("", "XYZ Milltown International", "airport"),
        ("", "Milltown International", "unknown"),
    ],
)
def test_a_misleading_last_word_does_not_decide_the_kind(category, name, kind):
    assert kinds_of(pd.Series([category]), pd.Series([name])).tolist() == [kind]


def test_branches_are_a_chain_whatever_they_add_about_where_they_are():
    names = pd.Series(
        ["Bean Co", "Bean Co (North)", "bean co, Mill Street", "Tate", "Tate", "", "", ""]
    )
    assert is_chain(names).tolist() == [True] * 3 + [False] * 5
