"""The answers against plain recursion in Python, and the forms that arguments may take."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pegcount
import pytest

CELLS = [(x, y) for y in range(5) for x in range(y + 1)]
STEPS = [(1, 0), (0, 1), (1, 1), (-1, 0), (0, -1), (-1, -1)]
LINES = [[(x + n * a, y + n * b) for n in range(3)] for x, y in CELLS for a, b in STEPS]
JUMPS = [[CELLS.index(cell) for cell in line] for line in LINES if line[2] in CELLS]
START = "." + "o" * 14


def children(line):
    for start, over, end in JUMPS:
        if line[start] + line[over] + line[end] == "oo.":
            yield "".join({start: ".", over: ".", end: "o"}.get(at, own) for at, own in enumerate(line))


@cache
def odds(line):
    after = [odds(child) for child in children(line)]
    if not after:
        return (1, Fraction(1)) if line.count("o") == 1 else (0, Fraction(0))
    return sum(own[0] for own in after), sum(own[1] for own in after) / len(after)


def test_counts_and_chances_are_exact():
    count, hint = pegcount.count("triangle:5", games=True, distinct=True), pegcount.hint("triangle:5")
    assert (count.solutions, hint.chance) == odds(START)
    assert (sum(count.by_finish.values()), count.games, count.fewest_moves) == (hint.solutions, 568630, 10)
    assert pegcount.count("triangle:7", vacate="a3", games=True).games == 49321971742703945373


def test_an_analysis_follows_a_game_as_plain_recursion_does():
    analysis, moves = pegcount.Analysis("triangle:5"), ["a3-a1", "c3-a3", "a4-a2", "c5-c3"]
    for made in range(len(moves) + 1):
        line = str(pegcount.replay("triangle:5", moves[:made]).end)
        hint, verdicts = analysis.hint(moves[:made]), analysis.verdicts(moves[:made])
        assert (hint.solutions, hint.chance) == odds(line)
        assert sum(jump.winning for jump in verdicts.jumps) == sum(odds(own)[0] > 0 for own in children(line))
        assert analysis.solve(moves[:made]).pegs_left == (1 if odds(line)[0] else None)
    assert analysis.review(moves) == pegcount.review("triangle:5", moves)
    with pytest.raises(pegcount.InputError, match="a1 has no peg"):
        analysis.hint("a1-a3")


def test_every_level_is_exported_with_its_paths_in_any_chunks():
    level = Counter([START])
    for row in pegcount.levels("triangle:5", columns=["positions", "paths"]):
        assert (row["positions"], row["paths"]) == (len(level), level.total())
        expected = [(line, level[line], odds(line)[0]) for line in sorted(level)]
        job = {"level": row["pegs"], "columns": "paths,solutions", "chunk_size": 50}
        chunks = list(pegcount.export("triangle:5", **job))
        assert [own for chunk in chunks for own in zip(*chunk.values(), strict=True)] == expected
        assert all(len(chunk["paths"]) == 50 for chunk in chunks[:-1])
        for chunk, arrays in zip(chunks, pegcount.export("triangle:5", numpy=True, **job), strict=True):
            assert ["".join(own) for own in np.where(arrays["position"], "o", ".")] == chunk["position"]
            assert arrays["paths"].tolist() == chunk["paths"]
        level = sum(
            (Counter(dict.fromkeys(children(line), paths)) for line, paths in level.items()), Counter()
        )


def test_a_tablebase_answers_for_every_position(tmp_path):
    tablebase = pegcount.Tablebase.build("triangle:5", tmp_path / "a")
    rows = (np.arange(1 << 15)[:, None] >> np.arange(15)) & 1
    lines = ["".join(own) for own in np.where(rows, "o", ".")]
    expected = [odds(line)[0] > 0 for line in lines]
    assert tablebase.probe_all(lines) == tablebase.probe_array(np.asfortranarray(rows)).tolist() == expected
    backward = pegcount.levels("triangle:5", backward=True)
    assert tablebase.positions == sum(expected) == sum(row["positions"] for row in backward)
    assert pegcount.hint(tablebase=tmp_path / "a") == pegcount.hint("triangle:5")
    assert pickle.loads(pickle.dumps(tablebase)).probe(tablebase.problem.start)
    with pytest.raises(ValueError, match="at index 1: a position on this board is 15 characters"):
        tablebase.probe_all([START, "oo"])
    with pytest.raises(ValueError, match="another board"):
        tablebase.probe(pegcount.Problem("rectangle:5x3").start)
    with pytest.raises(ValueError, match="15 columns"):
        tablebase.probe_array(rows[:, 1:])
    (tmp_path / "cut").write_bytes((tmp_path / "a").read_bytes()[:-1])
    with pytest.raises(pegcount.DamagedError, match="cut short"):
        pegcount.Tablebase(tmp_path / "cut")


def test_a_position_keeps_its_finish_and_may_lack_a_borrowed_peg(tmp_path):
    tablebase = pegcount.Tablebase.build("triangle:5", tmp_path / "a", vacate="a3", borrow="a5", finish="a3")
    position = tablebase.problem.start.after("a5-a3")
    hint = pegcount.hint(tablebase.problem, moves="a5-a3")
    assert hint == pegcount.hint(position, tablebase=tablebase) == pegcount.hint(position)
    assert hint == pegcount.hint(tablebase=tablebase, position=str(position))
    with pytest.raises(ValueError, match="fewer pegs than the finish"):
        pegcount.count(tablebase.problem.position("a1"))


def test_one_problem_may_be_stated_in_many_ways(tmp_path):
    problem = pegcount.Problem("rectangle:4x3", vacate="a1,b2", finish="d3")
    (tmp_path / "board.txt").write_text(".ooo\no.oo\noooo\n")
    others = [
        pegcount.Problem(tmp_path / "board.txt", finish=12),
        pegcount.Problem(".ooo\no.oo\noooo", finish=["d3"]),
        pegcount.Problem("4x3:HPPPPHPPPPPP", finish=problem.finish),
        pegcount.Problem("rectangle:4x3", position=problem.start, finish="D3"),
        pegcount.Problem(pegcount.Problem(problem, pegs="a1"), vacate={1, 6}),
        pegcount.Problem(problem.position(bits=int(problem.start))),
        pickle.loads(pickle.dumps(problem)),
    ]
    assert {problem, *others} == {problem} != {pegcount.Problem(problem, finish="any")}
    empty = problem.position([])
    assert (pickle.loads(pickle.dumps(empty)), int(empty.complement())) == (empty, 4095)
    assert problem.after(["c1-a1", "d2-b2"]).start == problem.start.after("c1-a1").after("d2-b2")


def test_boards_solutions_and_proofs_draw_themselves():
    problem = pegcount.Problem("triangle:5")
    solution = pegcount.solve(problem, random=True, seed=7)
    assert (solution, solution.solutions) == (pegcount.solve(problem, random=True, seed=7), odds(START)[0])
    for drawn in [problem, problem.start, solution, pegcount.prove("triangle:4")]:
        assert len(ElementTree.fromstring(drawn._repr_svg_()).findall(".//{*}circle")) >= 10
    assert solution.moves[-1] in solution._repr_svg_() and "<animate" in solution.svg(animate=True)


def test_the_games_give_their_moves():
    army = pegcount.army(2)
    soldiers = set(army.start)
    for (x, y), (u, v) in army.jumps:
        soldiers ^= {(x, y), ((x + u) // 2, (y + v) // 2), (u, v)}
    assert (soldiers, army.soldiers, army.proved) == ({(0, 2)}, 4, True)
    assert pegcount.pennies([1], [0, 2]).moves == [("split", 1)]
    assert pegcount.pennies(7, 2).obstacle == "invariant"
    assert len(pegcount.survivor((4, 3)).jumps) == 11 and not pegcount.survivor("1x4").possible
    time, jump = pegcount.infinite_army(6)[-1]
    assert 0 < time <= 1 and jump == ((0, 3), (0, 5))


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: pegcount.count("englsh"), "english"),
        (lambda: pegcount.count(33), "33 is no board"),
        (lambda: pegcount.count(finish="z9"), "`z9` is not a hole"),
        (lambda: pegcount.count(vacate="d4", pegs="d3"), "given twice"),
        (lambda: pegcount.count(method="quick"), "method: .* choose from auto, hash"),
        (lambda: pegcount.count(time_limit=-1), "time_limit: .* not negative"),
        (lambda: pegcount.count(progress="yes"), "progress: give True"),
        (lambda: pegcount.levels(depth=-1), "depth: -1 is out of range"),
        (lambda: pegcount.levels(columns=[]), "no column is called"),
        (lambda: pegcount.export(level=40), "give `level` no higher than"),
        (lambda: pegcount.export(level=30, chunk_size=0), "chunk_size"),
        (lambda: pegcount.solve(shortest=True, worst=True), "only one of"),
        (lambda: pegcount.Problem().after("d1-d3"), "d3 is not empty"),
        (lambda: pegcount.Tablebase(__file__), "not a tablebase"),
        (lambda: pegcount.pennies(-1, 5), "two_way=True"),
        (lambda: pegcount.army(-1), "level"),
    ],
)
def test_bad_input_is_a_value_error_that_names_keywords(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_too_little_memory_is_a_resource_error_that_names_enough():
    with pytest.raises(pegcount.ResourceError, match=r'give at least memory="\d+M"'):
        pegcount.count(memory="1M")


def test_a_misspelt_keyword_is_named():
    with pytest.raises(TypeError, match="'finnish'"):
        pegcount.count(finnish="d4")


def test_the_kernels_are_tested_only_on_an_adapter_that_is_there():
    with pytest.raises(pegcount.Error, match="adapter"):
        pegcount.test_kernels("nosuch")


def test_puzzles_and_reviews_have_the_figures_of_plain_recursion():
    drawn = pegcount.puzzles("triangle:5", count=30, sizes=(4, 12), seed=1, one_winning_jump=True)
    assert (len(drawn), drawn.shortage) == (30, None)
    assert drawn == pegcount.puzzles(
        "triangle:5", count=30, sizes=range(4, 13), seed=1, one_winning_jump=True
    )
    assert ElementTree.fromstring(drawn.svg).tag.endswith("svg")
    for puzzle in drawn:
        assert (puzzle.solutions, puzzle.chance) == odds(str(puzzle.position))
        for jump in puzzle.position.legal_jumps():
            review = pegcount.review(puzzle.position, jump)
            wins = odds(str(review.replay.end))[0] > 0
            assert (review.winning, review.lost_at) == ([True, wins], None if wins else 1)
            assert len(review.better) == (0 if wins else 1)
    assert pegcount.review("wiegleb", "e3-e5", time_limit=0).lost_at == "unknown"


def test_a_dict_is_a_board_and_a_survivor_moves_with_its_peg():
    board = {"holes": list(range(15)), "jumps": JUMPS}
    problem = pegcount.Problem(board, vacate=0, survivor=3)
    assert pegcount.count(problem, survivor="none").solutions == odds(START)[0]
    assert (problem.lattice, problem.after("3-0").survivor) == ("none", "0")
    assert pickle.loads(pickle.dumps(problem)) == problem != pegcount.Problem(problem, survivor="none")
    moved = pegcount.replay(problem, "3-0").end
    assert pegcount.count(moved).solutions == pegcount.hint(problem).jumps[0].solutions > 0
    with pytest.raises(pegcount.InputError, match="survivor"):
        pegcount.levels(problem)


def test_a_capped_tablebase_does_not_know_larger_positions(tmp_path):
    tablebase = pegcount.Tablebase.build("triangle:5", tmp_path / "file", max_pegs=5)
    assert tablebase.probe_all([START, "oo" + "." * 13]) == [None, True]
    assert (tablebase.max_pegs, tablebase.probe(START)) == (5, None)
    with pytest.raises(pegcount.InputError, match="does not know"):
        assert START in tablebase


def test_graphs_come_from_lines_or_a_file(tmp_path):
    rows = list(pegcount.graphs(["Bg", "oops", "Bw"]))
    assert [(row["winning_vacancies"], row["error"] is None) for row in rows] == [
        (2, True),
        (None, False),
        (3, True),
    ]
    (tmp_path / "graphs").write_text("Bg\nBw\n")
    summary = pegcount.graph_summary(tmp_path / "graphs")
    assert summary == [{"vertices": 3, "graphs": 2, "solvable": 2, "freely_solvable": 1}]
    with pytest.raises(pegcount.InputError, match="line 2"):
        pegcount.graph_summary(["Bg", "oops"])
