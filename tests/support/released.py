"""The folder in which a user of release 1 followed its README."""

import tarfile

from tests.support.commands import ROOT


def unpack_quickstart():
    with tarfile.open(ROOT / "tests/fixtures/quickstart-1.tar.xz") as archive:
        archive.extractall(filter="data")
