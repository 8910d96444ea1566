"""The Insights page."""

from pages.shared.layout import header

header("Insights")
