"""Settings for: Ranking."""

from engine.settings.declare import Group


class RankingSettings(Group):
    """Ranking"""
