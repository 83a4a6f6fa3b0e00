"""Agents from outside, each of which drives an episode itself."""
