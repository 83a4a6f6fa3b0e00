"""Scenarios in which money is at stake."""
