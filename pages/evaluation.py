"""The Evaluation page."""

from pages.shared.layout import header

header("Evaluation")
