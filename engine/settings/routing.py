"""Settings for: Routes."""

from engine.settings.declare import Group


class RouteSettings(Group):
    """Routes"""
