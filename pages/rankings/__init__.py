"""The lists of the Discover page."""
