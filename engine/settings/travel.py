"""Settings for: Travel."""

from engine.settings.declare import Group


class TravelSettings(Group):
    """Travel"""
