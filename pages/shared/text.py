"""Keeps users' text from acting as markup.

Streamlit renders Markdown in nearly everything: st.write, st.caption, st.metric, st.error, labels,
radio and pill options. Only st.text, st.dataframe and selectbox options are literal.
"""

import re

from engine.settings import DECLARATIONS

# Escaping stops Markdown, but not bare addresses or :emoji: codes; an invisible joiner does.
_JOINER = "\u2060"
_AUTOMATIC = re.compile(r"(?<=:)(?=[^\s\d])|(?<=@)|(?<=www)(?=\.)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_SETTING = re.compile(r"(?:--set )?\b(\w+\.\w+)(=?)")


def literal(text: object) -> str:
    """The text on one line, safe wherever Streamlit renders Markdown."""
    one_line = " ".join(str(text).split())
    return _PUNCTUATION.sub(r"\\\g<0>", _AUTOMATIC.sub(_JOINER, one_line))


def message(text: object) -> str:
    """A literal message that calls each setting by the label of its control, not by its key."""

    def labelled(match: re.Match[str]) -> str:
        setting = DECLARATIONS.get(match[1])
        return f"“{setting.label}”{': ' if match[2] else ''}" if setting else match[0]

    return literal(_SETTING.sub(labelled, str(text)))


def map_literal(text: str) -> str:
    """Text that is safe in a map layer's data, where a leading @@ would start an expression."""
    return _JOINER + text if text.startswith("@@") else text
