"""Settings for: Next stop."""

from engine.settings.declare import Group


class NextStopSettings(Group):
    """Next stop"""
