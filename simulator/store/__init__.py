"""Datasets, records and labels in a database."""

from simulator.store.store import Dataset, Store

__all__ = ["Dataset", "Store"]
