"""The sample cities: real places, and the seeded generator of their synthetic visitors."""
