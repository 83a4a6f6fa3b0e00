"""Scenarios in a browser, a search engine or the user's own site."""
