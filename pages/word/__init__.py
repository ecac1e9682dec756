"""The parts of the Senses page."""
