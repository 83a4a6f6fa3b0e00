"""Scenarios in messaging, social, office and care apps."""
