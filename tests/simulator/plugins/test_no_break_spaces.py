"""No-break spaces, which come along unseen when YAML is copied from a page."""

from pathlib import Path

import pytest

from simulator.errors import UsageError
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
        "name: plan\nreturns: {terms:~string}\n",
    ],
)
def test_one_in_the_layout_is_refused_by_name_and_line(text):
    with pytest.raises(UsageError, match="line 2: YAML takes a no-break space"):
        read(text)


def test_one_inside_a_text_is_kept():
    assert read("request: Pay 5~EUR. Note:~today.\n") == {"request": "Pay 5\xa0EUR. Note:\xa0today."}


def test_a_line_of_a_block_is_no_key():
    assert read("request: |-\n  Forward it.\n  Subject:~Invoice\n") == {"request": "Forward it.\nSubject:\xa0Invoice"}


def test_one_after_a_comma_is_no_part_of_the_next_key():
    assert read("seats: {type: integer,~required: false}\n") == {"seats": {"type": "integer", "required": False}}
