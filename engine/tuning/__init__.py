"""Finding good settings: presets, sweeps and the history of runs."""
