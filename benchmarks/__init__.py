"""Speed and memory, measured beside peers. See docs/measurements.md."""
