"""The charts of the Tuning and Evaluation pages."""

import altair as alt
import pandas as pd
import streamlit as st

from engine.evaluation.experiments import SYNTHETIC_CAVEAT
from engine.palette import BLUE, GREY, SERIES, VERMILION
from pages.shared.workspace import workspace

HEIGHT_PX = 280
BAR_PX = 34


def synthetic_caveat() -> None:
    if workspace().study.dataset.synthetic:
        st.warning(SYNTHETIC_CAVEAT)


def lines(
    rows: pd.DataFrame, x_title: str, y_title: str, mark_x: int | None = None, points: bool = False
) -> None:
    """`y` against a whole number `x`, with a line for each `series` if there is such a column."""
    chart = (
        alt.Chart(rows)
        .mark_line(point=points)
        .encode(
            alt.X("x:Q", title=x_title).axis(tickMinStep=1, format="d"),
            alt.Y("y:Q", title=y_title).scale(zero=False),
            color=_series(rows),
            tooltip=[
                alt.Tooltip("x:Q", title=x_title),
                alt.Tooltip("y:Q", title=y_title, format=",.5~g"),
            ],
        )
    )
    marks = pd.DataFrame({"x": [] if mark_x is None else [mark_x]})
    rule = (
        alt.Chart(marks)
        .mark_rule(color=GREY, strokeDash=[5, 4])
        .encode(alt.X("x:Q", title=x_title))
    )
    st.altair_chart(chart if marks.empty else chart + rule, height=HEIGHT_PX)


def histogram(bands: pd.DataFrame, x_title: str, y_title: str) -> None:
    """A bar of height `count` from each `low` to its `high`."""
    chart = (
        alt.Chart(bands)
        .mark_bar(color=BLUE)
        .encode(
            alt.X("low:Q", title=x_title, bin="binned"),
            alt.X2("high"),
            alt.Y("count:Q", title=y_title),
            tooltip=[alt.Tooltip("count:Q", title=y_title)],
        )
    )
    st.altair_chart(chart, height=HEIGHT_PX)


def intervals(
    rows: pd.DataFrame, x_title: str, y_title: str, marked: object = None, joined: bool = True
) -> None:
    """Each `mean` with its interval, against `x` in the order given. The `marked` x stands out."""
    base = alt.Chart(rows).encode(
        alt.X("x:O", title=x_title, sort=None).axis(labelAngle=0),
        color=_series(rows),
        tooltip=_figures(),
    )
    mean = alt.Y("mean:Q", title=y_title).scale(zero=False)
    layers = [
        base.mark_rule(opacity=0.6).encode(alt.Y("low:Q", title=y_title), alt.Y2("high")),
        base.mark_line(point=True, strokeWidth=2 if joined else 0).encode(mean),
        base.mark_circle(size=160, opacity=1)
        .encode(mean, color=alt.value(VERMILION))
        .transform_filter(alt.FieldEqualPredicate(field="x", equal=str(marked))),
    ]
    st.altair_chart(alt.layer(*layers), height=HEIGHT_PX + 40)


def method_bars(rows: pd.DataFrame, title: str, in_use: str) -> None:
    """A bar for the `mean` of each `method`, with its interval if it has one."""
    rows = rows.assign(colour=[BLUE if method == in_use else GREY for method in rows["method"]])
    base = alt.Chart(rows).encode(alt.Y("method:N", title=None, sort=None))
    layers = [
        base.mark_bar().encode(
            alt.X("mean:Q", title=title),
            alt.Color("colour:N").scale(None),
            tooltip=[tip for tip in _figures() if tip.shorthand in rows],
        )
    ]
    if "low" in rows:
        ends = alt.X("low:Q", title=title), alt.X2("high")
        layers.append(base.mark_rule(color=VERMILION, strokeWidth=2).encode(*ends))
    st.altair_chart(alt.layer(*layers), height=BAR_PX * (len(rows) + 2))


def _series(rows: pd.DataFrame) -> alt.Color | alt.ColorValue:
    if "series" not in rows:
        return alt.ColorValue(BLUE)
    names = rows["series"].unique().tolist()
    return (
        alt.Color("series:N", title=None)
        .scale(domain=names, range=list(SERIES))
        .legend(orient="top", columns=4)
    )


def _figures() -> list[alt.Tooltip]:
    return [
        alt.Tooltip(column, type="quantitative", format=".3f") for column in ("mean", "low", "high")
    ]
