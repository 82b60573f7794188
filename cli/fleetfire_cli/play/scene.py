"""All that is on show, whichever console shows it."""

from typing import Any

from fleetfire import Connection, Table
from fleetfire.games.board import Cell
from fleetfire.games.moves import Weapon
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import is_straight
from fleetfire.games.seats import Seat, other
from fleetfire.protocol import events
from fleetfire.protocol.events import Event
from fleetfire.strategies.levels import View, opening_view
from fleetfire.strategies.line.view import LineView
from fleetfire.strategies.naval.view import NavalView
from fleetfire_cli.play import briefing, pictures, wording
from fleetfire_cli.play.limits import Limits, Notice
from fleetfire_cli.play.notation import Notation
from fleetfire_cli.play.placing import Placing
from fleetfire_cli.play.questions import Aiming, Question
from fleetfire_cli.play.text import GAP, StyledLine, beside, harmless, shorten, width_of, wrap

# Prose that would be narrower than this goes above the board instead.
_NARROWEST_PROSE = 30
# In 24 rows, a taller sea has none to spare for the facts under it.
_TALLEST_WITH_FOOT = 13
# What happened longer ago than this, when the command came to the room, is told as history.
_LATELY_MS = 500


class Scene:
    def __init__(self, table: Table, connection: Connection, link: str) -> None:
        assert table.seat is not None
        self.table, self.seat, self._connection, self._link = table, table.seat, connection, link
        self.question: Question[Any] | None = None
        self.fleet: Fleet = ()
        self._enemy_view: View | None = None
        # By the seat whose sea they struck.
        self._latest: dict[Seat, list[Cell]] = {}
        self._weapon: Weapon | None = None
        self._began = 0
        self._ended: int | None = None
        self._limits = Limits(table, self.seat)
        self._arrived = connection.now
        self._offline_since: float | None = None
        self.has_rival_left = False

    @property
    def is_set(self) -> bool:
        """False until the first round has started. Nothing can be drawn before."""
        return self._enemy_view is not None

    @property
    def notation(self) -> Notation:
        return Notation(self.table.opened.game, self.table.rules.board)

    @property
    def has_opponent(self) -> bool:
        return other(self.seat) in self.table.players

    def notice(self, event: Event) -> tuple[str, str] | None:
        """Returns the style and the words in which to tell of the event, if it is worth telling."""
        if isinstance(event, events.Restored):
            self.has_rival_left = False
            return None
        self._limits.expires = event.expires or self._limits.expires
        if isinstance(event, events.Started):
            self._enemy_view = opening_view(self.table.rules, other(self.seat), forecast=event.forecast)
            self.fleet, self._latest, self._ended = (), {}, None
        if self._enemy_view is not None:
            self._enemy_view = self._enemy_view.after(event, event.next)
        match event:
            case events.Started() | events.Joined():
                self._began = event.at
            case events.Finished():
                self._ended = event.at
            case events.Left() if event.seat != self.seat:
                self.has_rival_left = True
            case events.Gust():
                return "title", f"A gust blows {event.toward}. Unhit ships drift, and misses are open again."
            case events.Fired():
                self._weapon = event.weapon
            case events.Reported():
                self._latest[event.seat] = [result.cell for result in event.results]
                shooter = wording.name_of(self.table, other(self.seat)) if event.seat == self.seat else None
                has_hit = any(result.outcome != "MISS" for result in event.results)
                style = "" if not has_hit else "bad" if shooter else "good"
                return style, wording.shot(shooter, self._weapon, event.results, self.notation)
        return wording.news(self.table, self.seat, event, is_past=event.at < self._arrived - _LATELY_MS)

    def watch_connection(self) -> None:
        connection = self._connection
        self._offline_since = None if connection.connected else self._offline_since or connection.now

    def standing_notice(self) -> Notice | None:
        """Nobody runs out of time in an outage."""
        if self._connection.outage or not self.is_set:
            return None
        return self._limits.notice(self._connection.now, self._offline_since)

    def words_of(self, notice: Notice) -> str:
        return notice.text(self._connection.now)

    def how_to_return(self) -> list[str]:
        if not self.is_set or self.table.opened.pace == "relaxed":
            lines = [self.invitation(), "Your game is kept. Run fleetfire play to go on with it."]
            return list(filter(None, lines))
        now = self._connection.now
        due = self._limits.last_return(self._offline_since or now) if self.has_opponent else None
        within = f"within {wording.time_left(due - now)}" if due and due > now else "soon"
        return [f"This game is live. Run fleetfire play {within} to go on, or you lose it."]

    def status(self, width: int) -> StyledLine:
        table, now = self.table, self._connection.now
        style, headline = "bar", wording.headline(table, self.seat)
        is_out = self._connection.outage
        if (is_out or not self._connection.connected) and table.closed is None and not table.round.over:
            style, headline = "bar,alarm", "Waiting for the server" if is_out else "Reconnecting"
        elif self.question is not None and not table.round.over:
            style, headline = "bar,turn", "Place your fleet" if table.duty == "READY" else "Your turn"
        facts = [] if is_out else self._limits.countdowns(now)
        if table.round.number > 1:
            winners = [result.winner for result in table.results]
            facts.append(f"score {winners.count(self.seat)}-{winners.count(other(self.seat))}")
        if table.opened.pace != "relaxed":
            facts.append(f"elapsed {wording.minutes_and_seconds((self._ended or now) - self._began)}")
        left = [(style, f" {headline} ")]
        while facts and width_of([left]) + len("  ".join(facts)) + 2 > width:
            facts.pop()
        right = "  ".join(facts) + " "
        room = width - width_of([left]) - len(right)
        names = " vs ".join(wording.name_of(table, seat) for seat in (self.seat, other(self.seat)))
        middle = shorten(f"  {names}", room - 2) if self.has_opponent and room > 12 else ""
        return [*left, ("bar", middle + " " * (room - width_of([[("", middle)]])) + right)]

    def invitation(self) -> str | None:
        if self.has_opponent or self.table.opened.quick_match:
            return None
        return f"Send a friend {self._link} (code {self._connection.room_code})"

    def rules(self, width: int) -> list[StyledLine]:
        opened = self.table.opened
        has_proof = opened.verified and isinstance(opened.rules, NavalRules)
        sentences = briefing.rules_in_words(opened.rules)
        sentences += briefing.terms(opened.turn_seconds, has_proof=has_proof) + briefing.limits_in_words(
            opened
        )
        title: StyledLine = [("title", f"Rules of {harmless(opened.game)[:20]}")]
        return [title, *(line for sentence in sentences for line in wrap(f"- {sentence}", width))]

    def help(self, width: int) -> list[StyledLine]:
        commands: list[StyledLine] = [[("", command)] for command in briefing.COMMANDS]
        return [*self.rules(width), [], *self._legend(width), [], [("title", "Commands")], *commands]

    def boards(self, width: int) -> list[StyledLine]:
        return [*self.boards_without_legend(width), *self._legend(width)]

    def boards_without_legend(self, width: int) -> list[StyledLine]:
        """With the rules wherever a second board does not need the room."""
        view = self.table.view
        if isinstance(view, LineView):
            left = pictures.path(view, self.notation, self.table.round.lines, self.seat)
        else:
            assert isinstance(self._enemy_view, NavalView)
            fleet = self.question.fleet if isinstance(self.question, Placing) else self.fleet
            left = self._sea("Your fleet", self.seat, self._enemy_view, fleet, width)
            if len(self.table.round.placed) == 2:
                shown = self.table.round.revealed.get(other(self.seat))
                right = self._sea("Enemy waters", other(self.seat), view, shown.fleet if shown else (), width)
                return [*beside(left, right, width), *pictures.forecast(view)]
            left += pictures.forecast(view)
        room = width - width_of(left) - GAP
        return beside(left, self._advice(room if room >= _NARROWEST_PROSE else width), width)

    def _advice(self, width: int) -> list[StyledLine]:
        lines = self.rules(width)
        ship = self.question.ship if isinstance(self.question, Placing) else None
        if ship is not None and not is_straight(ship.shape):
            lines += [[], *wrap("Name the top left corner, then a way:", width, "title")]
            lines += pictures.ways(ship.shape, width)
        return lines

    def _sea(self, title: str, owner: Seat, attack: NavalView, fleet: Fleet, width: int) -> list[StyledLine]:
        aimed = self.question.aimed if isinstance(self.question, Aiming) and owner != self.seat else ()
        shown = self.table.round.revealed.get(owner)
        if attack.gusts and fleet and (shown is None or shown.honest):
            fleet = self.table.round.defence(attack.rules, owner, fleet).fleet
        marks = pictures.marks_of(attack, [cell for placed in fleet for cell in placed.cells], aimed)
        picture = pictures.sea(self.notation, marks, self._latest.get(owner, ()), width)
        own_view = self.table.view if owner == self.seat else self._enemy_view
        assert isinstance(own_view, NavalView)
        is_tall = len(picture) > _TALLEST_WITH_FOOT
        facts = pictures.afloat(attack, briefly=is_tall)
        facts += "" if own_view.ammo is None else f"  ammo {own_view.ammo}"
        if is_tall:
            return [[("title", title), ("", f"  {facts}")], *picture]
        return [[("title", title)], *picture, [("", facts)]]

    def _legend(self, width: int) -> list[StyledLine]:
        rules = self.table.rules
        if not isinstance(rules, NavalRules):
            marks = [("", "o", "free"), ("", "*", "used"), ("aimed", "@", "end of the path")]
        else:
            extras = ["burning"] * bool(rules.ammo) + ["aimed"] * (rules.salvo != 1)
            extras += ["island"] * bool(rules.islands) + ["drifted", "empty"] * bool(rules.wind)
            marks = [(name, pictures.MARKS[name], name) for name in ("ship", "miss", "hit", "sunk", *extras)]
        entries = [[(style, sign), ("note", f" {meaning}")] for style, sign, meaning in marks]
        return pictures.legend(entries, "say, end, quit, help", width)
