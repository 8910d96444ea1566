"""The Routes page."""

from pages.shared.layout import header

header("Routes")
