"""A tournament's results as a table, JSON or CSV. Bots' words go to Rich as `Text`, which is never markup."""

import json

import msgspec
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from fleetfire.protocol.spreadsheet import csv_text
from fleetfire_cli.arena.standings import Results, Row

_REASONS_SHOWN = 3


def as_json(results: Results) -> str:
    return json.dumps(msgspec.to_builtins(results)) + "\n"


def as_csv(results: Results) -> str:
    rows = [
        {k: v for k, v in msgspec.to_builtins(row).items() if k != "opponent"} for row in results.standings
    ]
    return csv_text([rows[0], *(row.values() for row in rows)])


def as_table(results: Results) -> RenderableType:
    heading = f"{results.game}, {_games(results.games_per_pair)} for each pair, seed {results.seed}."
    parts: list[RenderableType] = [
        Text(f"{heading} Brackets hold {results.confidence:.0%} intervals."),
        "",
        _table(results.standings),
    ]
    if results.interrupted:
        parts += ["", Text("Interrupted: the bots have not all met the same opponents.")]
    if len(results.standings) > 2:
        rank = {row.bot: place for place, row in enumerate(results.standings)}
        parts += [
            "",
            _table([row for row in results.pairs if row.games and rank[row.bot] < rank[str(row.opponent)]]),
        ]
    if results.forfeits:
        parts += ["", *map(Text, forfeit_lines(results))]
    return Group(*parts)


def forfeit_lines(results: Results) -> list[str]:
    lines = []
    for row in results.standings:
        own = [forfeit for forfeit in results.forfeits if forfeit.bot == row.bot]
        if own:
            lines.append(f"{row.bot}{f' ({row.file})' if row.file else ''} forfeited {_games(row.forfeits)}:")
        for forfeit in own[:_REASONS_SHOWN]:
            more = f" and {len(forfeit.games) - 1} more" if len(forfeit.games) > 1 else ""
            lines.append(f"  Game {forfeit.games[0]}{more}: {forfeit.reason}")
        if len(own) > _REASONS_SHOWN:
            lines.append("  --json lists the rest.")
    return lines


def _table(rows: list[Row]) -> Table:
    columns = {
        "RANK": [str(row.rank) for row in rows],
        "BOT": [row.bot for row in rows],
        "FILE": [row.file or "" for row in rows],
        "AGAINST": [row.opponent or "" for row in rows],
        "W-D-L": [f"{row.wins}-{row.draws}-{row.losses}" for row in rows],
        "WIN RATE": [_win_rate(row) for row in rows],
        "MEAN SHOTS": [_shots(row) for row in rows],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    table = Table(box=None, pad_edge=False)
    for heading in columns:
        table.add_column(heading, overflow="fold")
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*map(Text, cells))
    return table


def _win_rate(row: Row) -> str:
    return f"{row.win_rate:6.1%} ({row.win_rate_low:.1%} to {row.win_rate_high:.1%})" if row.games else ""


def _shots(row: Row) -> str:
    if row.mean_shots is None:
        return ""
    interval = (
        "" if row.mean_shots_low is None else f" ({row.mean_shots_low:.1f} to {row.mean_shots_high:.1f})"
    )
    sample = "" if row.fleets_sunk == row.games else f" in {row.fleets_sunk}"
    return f"{row.mean_shots:.1f}{interval}{sample}"


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count:,} games"
