"""The models in the user's own folder, and the builds that add to them."""
