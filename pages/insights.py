"""The Insights page: the planner's questions, one at a time."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.insights import BIAS_NOTE, VIEWS, answer
from engine.insights.days import filter_in_words
from pages.parts.insights_controls import kept_choices, pick_site, view_controls
from pages.parts.insights_exhibits import report_button, show_insight
from pages.parts.visit_filter import visit_filter
from pages.shared.layout import explained, header
from pages.shared.session import current_study
from pages.shared.text import literal

FILTERS_PX = 420
TOPICS = {
    "Where and when": {"crowds": ""},
    "Who": {"who": ""},
    "Movement": {"movement": ""},
    "Districts": {"districts": ""},
    "Change": {"change": "Two periods", "unusual_days": "Unusual days"},
    "Crowding": {"relief": ""},
    "A site": {"site": ""},
    "Behaviour": {
        "sequence": "Order",
        "variety": "Categories",
        "friends": "Friends",
        "reviewers": "Reviewers",
        "groups": "Friend groups",
    },
}


def chosen_view(toolbar: DeltaGenerator) -> str:
    topic = toolbar.segmented_control(
        "Topic",
        list(TOPICS),
        default=next(iter(TOPICS)),
        required=True,
        wrap=True,
        key="topic",
        persist_state="session",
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
        persist_state="session",
        label_visibility="collapsed",
    )


header("Insights", BIAS_NOTE)
toolbar = st.container(horizontal=True, vertical_alignment="center")
# With a slot for whatever may stand above it, the map stays in place from one topic to the next.
question, finding, controls = st.container(), st.container(), st.container()
with question:
    key = chosen_view(toolbar)
study = current_study()
with toolbar.popover("Filters", icon=":material/filter_list:"), st.container(width=FILTERS_PX):
    choices = replace(kept_choices(study), visits=visit_filter(study.city))

question.subheader(VIEWS[key].question, anchor=False)
if filters := filter_in_words(choices.visits):
    question.badge(literal(filters), icon=":material/filter_list:")
with explained():
    with controls:
        choices = view_controls(key, study, choices)
    show_insight(answer(study, key, choices), finding, pick_site if key == "site" else None)
with toolbar:
    report_button(study, choices)
