"""Scenarios in which an agent acts on the physical world."""
