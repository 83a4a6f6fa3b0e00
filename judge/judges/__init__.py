"""The kinds of judge, one file each, and the protocols by which a model is asked."""
