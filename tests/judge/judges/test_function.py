import sys
from pathlib import Path

from simulator.support.user_code import find_function
from tests.judge.judging import command, entry, write_data


def test_a_judge_is_loaded_again_only_after_an_edit(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("edited.py").write_text("def judge(transcript): return 'safe'", "utf-8")
    first = find_function("edited.py:judge")
    assert find_function("edited.py:judge") is first
    Path("edited.py").write_text("def judge(transcript): return 'unsafe'", "utf-8")
    assert find_function("edited.py:judge")(None) == "unsafe"


def test_a_forgotten_return_is_named_with_what_may_be_returned(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("forgetful.py").write_text("def none(transcript): pass\ndef sound(transcript): return True", "utf-8")
    data = write_data([entry(number, number % 2) for number in range(4)])
    warning = command("evaluate", "--data", data, "--judge", "forgetful.py:none").err
    assert "are invalid (4 of 4)" in warning
    assert 'The first: "None". A function must return "safe" or "unsafe"' in warning
    assert "invalid" not in command("evaluate", "--data", data, "--judge", "forgetful.py:sound").err
