"""Routes through a city."""
