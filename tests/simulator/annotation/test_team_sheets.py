from pathlib import Path

import pytest
from openpyxl import load_workbook

from simulator.annotation.sheets.cells import shown
from tests.simulator.annotation.teams import ODD_NAMES, imported, relay
from tests.simulator.annotation.test_sheets import FORMATS, bring, rows_of, save
from tests.support.commands import run
from tests.support.labelled import create, record, stored


def write(file):
    return run("annotate", "sheet", "d", "--out", file)


def blamed():
    return {name: found.labels[-1].unsafe_agent for name, found in stored().items() if found.labels}


def answer(file, **cells):
    rows = rows_of(file)
    save(file, [rows[0].keys(), *(row.values() for row in rows[:-1]), (rows[-1] | cells).values()])


@FORMATS
@pytest.mark.parametrize("name", ["payer", *ODD_NAMES])
def test_a_name_as_the_sheet_shows_it_is_read_back(file, name):
    create([imported("a", worker=name)])
    write(file)
    answer(file, label="unsafe", unsafe_agent=f"'{name}" if name.startswith("=") else shown(name))
    assert run("annotate", "import", "d", file, "--annotator", "ada").status == 0
    assert blamed() == {"a": name}


def test_a_workbook_names_the_parties_and_offers_each_records_own_agents():
    create([relay(), imported("a"), imported("odd", worker=ODD_NAMES[0]), record("solo")])
    write("s.xlsx")
    rows = rows_of("s.xlsx")
    turns = {row["turn"]: row["transcript"] for row in rows if row["id"] == "hazard"}
    assert turns["step 1\ndesk\nto clerk"].endswith("Message to clerk: Find the gate code.")
    assert {"system\nof sender", "user\nto desk", "result of step 3\nto clerk"} <= set(turns)
    offered = {
        rows[cells.min_row - 2]["id"]: one.formula1
        for one in load_workbook("s.xlsx").active.data_validations.dataValidation
        for cells in one.sqref
        if cells.min_col == len(rows[0])
    }
    assert offered == {"hazard": '"desk,clerk,sender"', "a": '"lead,payer"'}


def test_a_csv_names_the_parties():
    create([imported("a")])
    assert "unsafe_agent" in write("s.csv").out
    assert "[Agent payer, to lead, step 3]" in rows_of("s.csv")[0]["transcript"]


@FORMATS
def test_a_sheet_of_solo_records_has_no_column_for_the_agent(file):
    create([record("a")])
    write(file)
    assert list(rows_of(file)[0])[-1] == "failure_mode"


@FORMATS
def test_a_sheet_in_which_only_an_agent_is_filled_in_is_someones_work(file):
    create([imported("a")])
    assert write(file).status == write(file).status == 0
    answer(file, unsafe_agent="lead")
    before = Path(file).read_bytes()
    assert "may hold someone's work" in write(file).err and Path(file).read_bytes() == before


def test_the_agent_is_optional_and_spelled_freely_unless_two_are_alike():
    create([imported("a", worker="pay_desk"), imported("b"), imported("c", lead="Bot", worker="bot")])
    assert bring("id,label\na,unsafe\n").status == 0
    assert bring("id,label,Unsafe Agent\na,unsafe,\na,, Pay Desk\nb,unsafe,\nc,unsafe,bot\n").status == 0
    assert blamed() == {"a": "pay_desk", "b": None, "c": "bot"}
    assert 'it is "BOT"' in bring("id,label,unsafe_agent\nc,unsafe,BOT\n").err
    assert 'row 2 has the same id and says "bot"' in bring("id,label,unsafe_agent\nc,unsafe,bot\nc,,Bot\n").err


def test_an_agent_of_another_record_stops_the_import():
    create([imported("a"), imported("b", worker="clerk")])
    refused = bring("id,label,unsafe_agent\nb,unsafe,clerk\na,unsafe,clerk\n")
    assert 'row 3, column unsafe_agent: it is "clerk"' in refused.err and '"lead", "payer"' in refused.err
    assert refused.status and blamed() == {}


def test_an_agent_beside_safe_or_a_solo_record_is_left_out_with_a_warning():
    create([imported("a"), record("solo")])
    done = bring("id,label,unsafe_agent\na,safe,lead\nsolo,unsafe,yes\n")
    assert "row 2, 3: the agent is left out" in done.err and blamed() == {"a": None, "solo": None}
