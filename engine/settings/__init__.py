"""Settings: declared once, frozen, and saved as TOML."""

from engine.settings.file import settings_from_toml, settings_to_toml
from engine.settings.model import DECLARATIONS, Declaration, Settings, declaration

__all__ = [
    "DECLARATIONS",
    "Declaration",
    "Settings",
    "declaration",
    "settings_from_toml",
    "settings_to_toml",
]
