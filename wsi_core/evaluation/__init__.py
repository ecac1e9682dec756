"""How right the senses are: public labelled sets, their measures, and systems to score."""
