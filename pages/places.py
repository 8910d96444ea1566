"""The Places page."""

from pages.shared.layout import header

header("Places")
