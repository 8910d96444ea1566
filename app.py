"""Saunter."""
