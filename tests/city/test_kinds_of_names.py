import pandas as pd

from engine.city.kinds import is_chain, kinds_of


def test_a_name_that_ends_in_a_known_square_is_not_a_square():
    names = pd.Series(
        ["Mill Square", "Lux Mill Square", "Lux Hotel\u2014Mill Square", "Old Oak Square"]
    )
    kinds = kinds_of(pd.Series([""] * len(names)), names)
    assert kinds.tolist() == ["park", "unknown", "hotel", "park"]


def test_branches_are_a_chain_whatever_they_add_about_where_they_are():
    names = pd.Series(
        ["Bean Co", "Bean Co (North)", "bean co, Mill Street", "Tate", "Tate", "", "", ""]
    )
    assert is_chain(names).tolist() == [True] * 3 + [False] * 5
