"""The line that a terminal shows while jobs run."""

import sys
import time

from polycop.commands.console import Progress

ERASE = "\r\x1b[K"


def test_a_preview_counts_each_save_afresh_and_leaves_no_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with Progress(tmp_path, is_preview=True) as progress:
        progress.started("first", "")
        progress.finished("first")
        progress.started("second", "")
        while "second" not in (shown := capsys.readouterr().err):
            time.sleep(0.05)
        assert shown.endswith(" s, 0/1 done: second")
        progress.finished("second")
        assert capsys.readouterr().err.endswith(ERASE)
