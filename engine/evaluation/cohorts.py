"""The kinds of traveller that the SSTREC paper reports on (its D1, D2 and D3)."""

import numpy as np
import pandas as pd

from engine.city import City

EVERYONE = "everyone"
LONGEST_TOUR_DAYS = 6
FEWEST_FRIENDS = 4

COHORTS = {
    EVERYONE: "Everyone with a step that can be hidden.",
    "tourists": "People from elsewhere, seen here on two days in a row and on at most "
    f"{LONGEST_TOUR_DAYS} days.",
    "locals": "People who live here.",
    "social": f"People with {FEWEST_FRIENDS} or more friends here. A friend who walked along "
    "makes the step easier to guess, unless the split is at a date.",
}


def cohort_members(city: City) -> pd.DataFrame:
    """One row a user and one column a cohort. A user may be in several."""
    users = city.users
    days = city.visits[["user", "day"]].drop_duplicates()
    stayed_over = days.loc[days.groupby("user")["day"].diff() == 1, "user"]
    is_brief = users["days_in_town"] <= LONGEST_TOUR_DAYS
    return pd.DataFrame(
        {
            EVERYONE: np.ones(len(users), dtype=bool),
            "tourists": ~users["is_resident"] & is_brief & users.index.isin(stayed_over),
            "locals": users["is_resident"],
            "social": city.friendships.sum(axis=1) >= FEWEST_FRIENDS,
        }
    )
