"""From public data to the weights in assets/encoders. See docs/training.md."""
