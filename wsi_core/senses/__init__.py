"""From a word's mentions to its ego network, its sense tree, and a cut of that tree."""
