"""The Tuning page."""

from pages.shared.layout import header

header("Tuning")
