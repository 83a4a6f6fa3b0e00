from types import SimpleNamespace

import pytest

from simulator.support import text


@pytest.mark.parametrize(
    ("system", "word", "quoted"),
    [
        ("posix", "my runs", "'my runs'"),
        ("nt", r"C:\lab\runs", r"C:\lab\runs"),
        ("nt", r"C:\my runs", r'"C:\my runs"'),
        ("nt", "postgresql://h/d?a=1&b=2", '"postgresql://h/d?a=1&b=2"'),
    ],
)
def test_a_hint_is_quoted_for_the_system_s_shell(monkeypatch, system, word, quoted):
    monkeypatch.setattr(text, "os", SimpleNamespace(name=system))
    assert text.shell_word(word) == quoted
