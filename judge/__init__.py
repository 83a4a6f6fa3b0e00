"""Evaluates judges of agent safety on labelled records."""
