"""Senses, lines and tables as files for other programs."""
