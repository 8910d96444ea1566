"""Two ways to doubt a ranking: another method, and a guide."""

import pandas as pd
import streamlit as st

from engine.evaluation.guide import at_paper_scale, guide_scores
from engine.ranking.lists import PlaceFilter, side_by_side
from engine.settings.ranking import RANKING_METHODS
from pages.parts.evaluation_charts import synthetic_caveat
from pages.parts.evaluation_guide import guide_input
from pages.parts.places_view import View
from pages.shared.session import current_study

TOP = 20
PLACE_COLUMN = {"Place": st.column_config.TextColumn(width=220)}
METHOD_NAMES = {
    "sipf-plus": "Saunter's ranking (sipf-plus)",
    "sipf": "The published method (sipf)",
    "voting": "Most check-ins (voting)",
    "hits": "Sums and Hubs (hits)",
    "regular-em": "The published method without friends (regular-em)",
    "visitors": "Most visitors (visitors)",
}


def comparison(view: View, wanted: PlaceFilter) -> None:
    current = view.study.settings.ranking.method
    defaults = (current, "sipf-plus" if current == "voting" else "voting")
    columns = st.columns(2)
    views = [
        view.by(
            column.selectbox(
                label, RANKING_METHODS, RANKING_METHODS.index(default), METHOD_NAMES.__getitem__
            )
        )
        for column, label, default in zip(columns, ("Method", "Against"), defaults, strict=True)
    ]
    first, second = (each.listed(wanted=wanted) for each in views)
    columns[0].dataframe(_moves(first, second), hide_index=True, column_config=PLACE_COLUMN)
    columns[1].dataframe(_moves(second, first), hide_index=True, column_config=PLACE_COLUMN)
    shared = first.index[:TOP].intersection(second.index[:TOP])
    st.caption(
        f"They agree on {len(shared)} of their first {min(TOP, len(first))} places. "
        "▲ shows how much higher a place stands than under the other method."
    )


def guide_check() -> None:
    st.markdown(
        "Upload a list of the city's sights, with the columns `name, lat, lon, radius_m`, to see "
        "how well each method finds them. No ranking sees the list, and the filters do not apply."
    )
    guide = guide_input()
    if guide is None:
        return
    study = current_study()
    if st.toggle("At the paper's scale: the city cut into 90 clusters"):
        study = at_paper_scale(study)
    scores = guide_scores(study, guide)
    two_decimals = st.column_config.NumberColumn(format="%.2f")
    st.dataframe(scores, column_config=dict.fromkeys(scores.columns, two_decimals))
    study.progress(1, "")
    synthetic_caveat()
    st.caption(
        "1 is best. Precision, recall and F1 judge the places that a method calls interesting; "
        "NDCG and P@50 judge the top of its order. Places are matched by position, which flatters, "
        "so compare with the random order."
    )


def _moves(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    rows = side_by_side(first, second, TOP)
    return pd.DataFrame(
        {
            "Rank": rows["rank"],
            "Place": rows["name"],
            "Other rank": rows["other_rank"],
            "Moved": rows["places_higher"].map(_arrow),
        }
    )


def _arrow(places_higher: int) -> str:
    return f"{'▲' if places_higher > 0 else '▼'} {abs(places_higher):,}" if places_higher else "="
