"""Every signal, by group, with the weight that it has until a city's own steps say otherwise.

These are round figures from the training parts of the public datasets. Small cities stay close to
them, and data without times keeps them as they are.
"""

GROUPS = {
    "popularity": {
        "visitors": 0.9,
        "return_visits": -0.15,
        "rivals_on_the_block": -0.2,
        "rivals_in_the_quarter": -0.2,
        "popular_after_popular": -0.05,
        "seen_early_in_a_stay": 0.25,
        "category_draw": 0.2,
    },
    "distance": {
        "metres": -1.2,
        "kilometres": 0.3,
        "far_but_popular": 0.1,
        "far_from_a_hub": 0.15,
        "far_from_a_popular_place": 0.05,
        "far_for_a_regular": -0.05,
        "far_for_this_traveller": 0.2,
        "far_at_night": -0.1,
        "far_late_in_an_outing": -0.05,
    },
    "sstrec": {"equation_7": 0.2},
    "sequence": {
        "step_lift": 0.2,
        "long_step_made": 0.15,
        "step_reversed": 0.2,
        "two_steps": 0.15,
        "same_outings": 0.15,
        "fits_the_outing": 0.2,
        "next_category": 0.35,
    },
    "taste": {
        "category_taste": 0.45,
        "overlapping_people": -0.25,
        "similar_people": 0.35,
        "people_similar_lately": 0.3,
        "local_or_tourist": 0.35,
    },
    "habit": {
        "familiar_block": 0.25,
        "far_but_familiar": 0.1,
        "familiar_quarter": 0.2,
        "mainstream": 0.2,
    },
    "friends": {"friends_went": 0.3},
    "time": {"hour": 0.35, "hour_after_travel": 0.35, "weekday": 0.25},
    "trend": {"busy_today": 0.3, "busy_this_week": 0.15, "busy_this_season": 0.2},
}
STARTING_WEIGHTS = {name: weight for group in GROUPS.values() for name, weight in group.items()}
