"""From judges' results to counts, metrics, intervals and the gate."""
