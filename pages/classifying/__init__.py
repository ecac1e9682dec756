"""Parts of the Classifier page."""
