"""The pieces of single pages."""
