"""Published models: where their files are, and what they compute."""
