"""What all plotly figures have in common."""

from html import escape

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def plotly_text(text: str) -> str:
    """Plotly reads tags in labels and hover text, and `%{...}` in templates."""
    return escape(text, quote=False).replace("%{", "%&#123;")
