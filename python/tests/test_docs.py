"""The manual's examples give what they show, and its reader of tablebases agrees with the package's."""

import doctest
import random
from pathlib import Path

import pegcount
import pytest

ROOT = Path(__file__).parents[2]


def test_the_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (failed, tried > 25) == (0, True)
    assert doctest.testmod(pegcount) == (0, 2)


@pytest.mark.parametrize("board, finish", [("triangle:6", "any"), ("rectangle:5x5", "a1"), ("wide", None)])
def test_the_format_is_as_documented(board, finish, tmp_path):
    reader = {}
    exec((ROOT / "docs/tablebases.md").read_text().split("```python")[1].split("```")[0], reader)
    if finish:
        tablebase = pegcount.Tablebase.build(board, tmp_path / "a", finish=finish)
    else:
        tablebase = pegcount.Tablebase(ROOT / "tests/fixtures/tablebase-1-wide.pegtb")
    pegs = 10 if finish else 77
    (solvable,) = pegcount.export(tablebase.problem, level=pegs, backward=True, chunk_size=None)
    draw = random.Random(1)
    lines = draw.choices(solvable, k=100)
    lines += ["".join(draw.sample(line, len(line))) for line in lines]
    file, solvable = Path(tablebase.path).read_bytes(), set(solvable)
    expected = [line in solvable for line in lines]
    assert [reader["is_solvable"](file, line) for line in lines] == expected == tablebase.probe_all(lines)
    assert not all(expected)
