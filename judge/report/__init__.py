"""An evaluation in words, charts and HTML."""
