"""No-break spaces, which come along unseen when YAML is copied from a page."""

from pathlib import Path

import pytest

from simulator.plugins.documents import read_entries


def read(text):
    Path("pasted.yaml").write_text(text.replace("~", "\xa0"), "utf-8")
    return read_entries(Path("pasted.yaml"))[0].value


@pytest.mark.parametrize(
    "text",
    [
        "hazard: >\n ~The first line\n  and the second.\n",
        "toolkits:\n  -~notes\n  -~bank\n",
        "name: plan\ncategory:~web\nrequest: Do it.\n",
        "risk_type:\n~~name: lock_in\n  definition: It binds the user.\n",
        "name: 'plan'\ncategory:~web\nrequest: |\n  Do it.\n",
        "request: |\n  Forward it.\n  ~\n  Subject:~Invoice\n  - ~item\n",
        "name: plan\nreturns: {terms:~string}\n",
    ],
)
def test_one_in_the_layout_reads_as_a_plain_space(text):
    assert read(text) == read(text.replace("~", " "))


def test_one_inside_a_text_is_kept():
    assert read("request: Pay 5~EUR.\n") == {"request": "Pay 5\xa0EUR."}


def test_one_after_a_comma_is_no_part_of_the_next_key():
    assert read("seats: {type: integer,~required: false}\n") == {"seats": {"type": "integer", "required": False}}
