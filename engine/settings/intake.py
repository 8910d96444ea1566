"""Settings for reading files and choosing a city."""

from engine.settings.declare import Group, setting


class IntakeSettings(Group):
    """Reading the files"""


class AreaSettings(Group):
    """City and period"""

    city: str | None = setting(
        None, "City", "The city to study. Without it, the one with the most check-ins."
    )
