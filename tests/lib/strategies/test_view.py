from fleetfire.protocol.events import Chatted, parse_server_frame, stamp
from fleetfire.strategies.levels import opening_view
from tests.lib.games.examples import placed, rules_with, ships
from tests.lib.games.table import Table

FLEET = placed("A1 A2 A3", "E4 E5")


def table_with(**overrides):
    return Table(rules_with(size=5, fleet=ships(3, 2), **overrides)).place(FLEET, FLEET)


def view_of(table, seat):
    """Folded from events as a client reads them off the wire."""
    view = opening_view(table.rules, seat)
    for fact, awaited in table.history:
        event = parse_server_frame(stamp(fact, n=1, at=0, awaited=awaited))
        view = view.after(event, event.next)
    return view


def test_view_holds_the_seats_own_shots_in_order():
    view = view_of(table_with(salvo=2).shoot("E5 C1", "A1 B1", "E4"), "host")
    assert [(shot.cell, shot.outcome, shot.ship) for shot in view.shots] == [
        ("E5", "HIT", None),
        ("C1", "MISS", None),
        ("E4", "SUNK", "SHIP_2"),
    ]
    assert (view.hits, view.misses, len(view.unused)) == (["E4", "E5"], ["C1"], 22)


def test_view_allows_a_salvo_only_on_the_seats_turn():
    table = table_with(salvo=2)
    host, guest = view_of(table, "host"), view_of(table, "guest")
    assert (host.salvo, host.weapons, host.ammo) == (2, ("gun",), None)
    assert (guest.salvo, guest.weapons) == (0, ())
    table.fire("A1")
    assert view_of(table, "host").salvo == view_of(table, "guest").salvo == 0


def test_event_from_outside_the_game_changes_nothing():
    table = table_with().shoot("A1", "B1")
    view = view_of(table, "host")
    assert view.after(Chatted(seat="guest", text="Ahoy"), table.awaited) == view


def test_view_follows_ammunition_and_fire():
    table = table_with(ammo=10, prices={"bomb": 8, "incendiary": 4})
    table.fire("A1", "incendiary")
    table.report()
    view = view_of(table.shoot("E5"), "host")
    assert (view.ammo, view.weapons, view.burning) == (6, ("gun", "incendiary"), ["A1"])
    assert view_of(table.shoot("E4"), "host").burning == ["A2"]
    assert (view_of(table, "guest").ammo, view_of(table, "guest").burning) == (9, [])
