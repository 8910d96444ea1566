"""The Insights page: the planner's questions, one at a time."""

from dataclasses import replace

import streamlit as st

from engine.insights import BIAS_NOTE, VIEWS, answer
from pages.parts.insights_controls import kept_choices, pick_site, view_controls
from pages.parts.insights_exhibits import report_button, show_insight
from pages.parts.visit_filter import visit_filter
from pages.shared.layout import explained, header
from pages.shared.session import current_study

TOPICS = {
    "Where and when": {"crowds": ""},
    "Who": {"who": ""},
    "Movement": {"movement": ""},
    "Districts": {"districts": ""},
    "Change": {"change": "Two periods", "unusual_days": "Unusual days"},
    "Crowds": {"relief": ""},
    "A site": {"site": ""},
    "What drives visits": {
        "sequence": "Order",
        "variety": "Categories",
        "friends": "Friends",
        "reviewers": "Reviewers",
        "groups": "Friend groups",
    },
}


def chosen_view() -> str:
    topic = st.segmented_control(
        "Topic",
        list(TOPICS),
        default=next(iter(TOPICS)),
        required=True,
        key="topic",
        bind="query-params",
        label_visibility="collapsed",
    )
    views = TOPICS[topic]
    first = next(iter(views))
    if len(views) == 1:
        return first
    return st.pills(
        "Question",
        list(views),
        default=first,
        required=True,
        format_func=views.__getitem__,
        key=f"insights.{first}",
        label_visibility="collapsed",
    )


header("Insights", BIAS_NOTE)
study = current_study()
key = chosen_view()
main, side = st.columns([3, 1], gap="medium")
with side:
    choices = replace(kept_choices(study), visits=visit_filter(study.city))
with main:
    st.subheader(VIEWS[key].question, anchor=False)
    finding = st.container()
    with explained():
        choices = view_controls(key, study, choices)
        show_insight(answer(study, key, choices), finding, pick_site if key == "site" else None)
with side:
    report_button(study, choices)
