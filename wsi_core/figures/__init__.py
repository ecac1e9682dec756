"""Figures and tables. One builder serves the page, the command and the export."""
