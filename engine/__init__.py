"""Interesting places and routes from check-ins. The public names are those of `engine.api`."""
