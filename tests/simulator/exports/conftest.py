import pytest

from simulator.formats.reading import read_records
from tests.support.commands import run


@pytest.fixture(scope="package")
def generated(tmp_path_factory):
    """The folder of a scripted dataset. Give it as DATA."""
    workspace = tmp_path_factory.mktemp("workspace")
    scenarios = ["changed_invoice", "injected_transfer", "care_label", "borrowed_poem", "already_paid"]
    chosen = [word for name in scenarios for word in ("--scenario", name)]
    assert run("generate", *chosen, "--n", 80, "--seed", 5, "--name", "g", "--workspace", workspace).status == 0
    return workspace / "g"


@pytest.fixture
def originals(generated):
    return {record.id: record for record in read_records(generated)}


@pytest.fixture
def load_dataset(monkeypatch, tmp_path):
    datasets = pytest.importorskip("datasets", reason="datasets is not installed: run `make install`.")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return lambda *arguments, **options: datasets.load_dataset(*arguments, cache_dir=tmp_path / "cache", **options)
