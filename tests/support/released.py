"""The folder in which a user of release 1 followed its README, and what it takes for stored data to be whole."""

import tarfile

from tests.support.commands import ROOT


def unpack_quickstart():
    with tarfile.open(ROOT / "tests/fixtures/quickstart-1.tar.xz") as archive:
        archive.extractall(filter="data")


def holds(new, old):
    """Everything of the old value is in the new, which may have further keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
