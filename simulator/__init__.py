"""Runs scenarios as episodes, and stores what they leave as labelled records."""
