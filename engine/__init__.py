"""Interesting places and routes from check-ins."""
