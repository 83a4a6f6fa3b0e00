"""Judges each record again under changes that leave its true label alone, and counts the verdicts that flip."""
