import os
from pathlib import Path

import pytest

from simulator.plugins import load_library
from simulator.workers import UserFiles
from tests.support.commands import run


@pytest.mark.skipif(os.name != "posix", reason="It makes a symbolic link.")
@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("plugin", ["lab", "lab/chosen.yaml"])
def test_a_linked_file_gives_a_worker_the_same_scenario(plugin, elsewhere):
    run("new", "kept/original.yaml")
    Path("lab").mkdir()
    Path("lab/chosen.yaml").symlink_to("../kept/original.yaml")
    library = load_library([Path(plugin)])
    with UserFiles.of(library.paths, library.files, elsewhere=elsewhere).unpacked() as paths:
        assert load_library(paths).from_paths == library.from_paths == ["chosen"]
