"""Plumbing that knows nothing of records or models: files, text, JSON, and running users' code."""
