"""Puts labelled records before judges, or reads verdicts made elsewhere, and gathers the scores."""
