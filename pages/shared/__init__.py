"""What the pages share: state, widgets, maps and safe text."""
