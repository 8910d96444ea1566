"""The Data page."""

from pages.shared.layout import header

header("Data")
