"""Labelling the mentions in new text with senses."""
