import pytest

from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.moves import Answer, Draw, Fire, Ready, Report, Reveal
from tests.lib.games.examples import SALT, placed, rules_with, ships
from tests.lib.games.table import Table

FLEET = placed("A1 A2 A3", "E4 E5")


def table_with(**overrides):
    return Table(rules_with(size=5, fleet=ships(3, 2), **overrides)).place(FLEET, FLEET)


def test_nobody_fires_until_both_have_placed():
    table = Table(rules_with())
    assert (table.awaited.action, table.awaited.seats) == ("READY", ["host", "guest"])
    table.play("host", Ready())
    assert table.awaited.seats == ["guest"]
    with pytest.raises(Illegal, match="must be placed"):
        table.fire("A1")


def test_sinking_the_last_ship_wins():
    table = table_with().shoot("A1", "C1", "A2", "C2", "A3", "C3", "E4", "C4")
    assert table.verdict is None
    assert table.shoot("E5").verdict == ("host", "sunk")


@pytest.mark.parametrize(
    ("seat", "move", "reason"),
    [
        ("host", Ready(), "already placed"),
        ("guest", Fire(cells=["D1"]), "not your turn"),
        ("host", Fire(cells=["A1"]), "already fired at A1"),
        ("host", Fire(cells=["C1"]), "already fired at C1"),
        ("guest", Report(results=[Answer(outcome="MISS")]), "no shot"),
        ("host", Reveal(salt=SALT, fleet=FLEET), "round is over"),
    ],
)
def test_move_that_is_not_right_now_is_illegal(seat, move, reason):
    table = table_with().shoot("A1", "B1", "C1", "B2")
    with pytest.raises(Illegal, match=reason):
        table.play(seat, move)


def test_pending_shot_takes_the_defenders_whole_answer_and_nothing_else():
    table = table_with(salvo=2)
    table.fire("A1 A2")
    with pytest.raises(Illegal, match="not your turn"):
        table.play("host", Fire(cells=["B1"]))
    with pytest.raises(Illegal, match="no shot"):
        table.play("host", Report(results=[Answer(outcome="HIT")] * 2))
    with pytest.raises(Illegal, match="each of the 2 shots"):
        table.report("HIT")


@pytest.mark.parametrize(
    ("overrides", "move", "reason"),
    [
        ({}, Fire(cells=["F1"]), "off the board, which runs from A1 to E5"),
        ({}, Fire(cells=["A6"]), "off the board"),
        ({}, Fire(cells=["A1", "A2"]), "1 shot a turn"),
        ({"salvo": 2}, Fire(cells=["A1", "A1"]), "twice"),
        ({}, Fire(cells=["A1"], weapon="bomb"), "no bomb"),
        ({"ammo": 50, "salvo": 2}, Fire(cells=["A1", "A2"], weapon="bomb"), "at one cell"),
        ({}, Draw(start="A1", end="A2"), "another game"),
        ({}, Report(results=[Answer(outcome="HIT")] * 2), "more results"),
        ({}, Report(results=[Answer(outcome="SUNK")]), "must name one of SHIP_1, SHIP_2"),
        ({}, Report(results=[Answer(outcome="SUNK", ship="CARRIER")]), "must name one of"),
        ({}, Report(results=[Answer(outcome="HIT", ship="SHIP_1")]), "only with SUNK"),
        ({"announce": "sunk"}, Report(results=[Answer(outcome="SUNK", ship="SHIP_1")]), "announce it"),
        ({"announce": "hit"}, Report(results=[Answer(outcome="SUNK")]), "answer HIT"),
    ],
)
def test_move_that_could_never_be_right_is_malformed(overrides, move, reason):
    with pytest.raises(Malformed, match=reason):
        table_with(**overrides).play("host", move)


@pytest.mark.parametrize(
    ("again", "salvoes", "shooter"),
    [
        ("never", ["C1 E4"], "guest"),
        ("hit", ["C1 E4"], "host"),
        ("hit", ["C1 C2"], "guest"),
        ("sunk", ["C1 E4"], "guest"),
        ("sunk", ["E4 E5"], "host"),
    ],
)
def test_one_qualifying_cell_earns_another_turn(again, salvoes, shooter):
    assert table_with(again=again, salvo=2).shoot(*salvoes).awaited.seats == [shooter]


def test_salvo_shrinks_with_the_ships_that_it_counts():
    table = table_with(salvo="own_ships").shoot("E4 E5")
    with pytest.raises(Illegal, match="1 shot this turn"):
        table.fire("A1 A2")


def test_more_misses_than_the_sea_has_water_loses():
    table = table_with(salvo=10)
    cells = table.rules.board.names
    for salvo in (cells[:10], cells[10:20]):
        table.fire(" ".join(salvo))
        table.report(*["MISS"] * 10)
        table.shoot(salvo[0])
    assert table.verdict is None
    table.fire("E1")
    table.report("MISS")
    assert table.verdict == ("host", "cheated")


def test_hiding_every_sinking_does_not_put_off_the_end():
    table = table_with(salvo=5)
    table.fire("A1 A2 A3 E4 E5")
    table.report(*["HIT"] * 5)
    assert table.verdict == ("host", "sunk")


def test_bomb_strikes_the_unused_cells_of_its_block():
    table = table_with(ammo=50).shoot("B2", "C1")
    assert table.fire("A1", "bomb").cells == ["A1", "A2", "B1"]


def test_fire_spreads_along_a_ship_with_each_shot():
    table = table_with(ammo=50)
    table.fire("A1", "incendiary")
    table.report()
    table.shoot("C1")
    assert table.fire("D1").cells == ["D1", "A2", "B1"]
    table.report()
    table.shoot("C2")
    assert table.fire("D2").cells == ["D2", "A3", "B2"]


def test_seat_that_cannot_pay_passes_and_more_hits_win():
    table = table_with(ammo=3, prices={"bomb": 3, "incendiary": 4})
    with pytest.raises(Illegal, match="costs 4, and you have 3 left"):
        table.fire("A1", "incendiary")
    table.fire("A1", "bomb")
    table.report()
    assert table.shoot("A1", "C1").awaited.seats == ["guest"]
    assert table.shoot("C2").verdict == ("host", "out_of_ammo")


def test_equal_hits_with_no_ammunition_left_is_a_draw():
    assert table_with(ammo=1).shoot("A1", "E5").verdict == (None, "out_of_ammo")
