"""The senses that a person chose and corrected."""
