"""How good the results are: splits, protocols and metrics."""
