"""Telling a game that was played to its end from one that was cut short."""

from tests.releases.running import run

PLAYED_OUT = {"sunk", "last_line", "out_of_ammo"}


def assert_plays_every_game(client, host_url, guest_url, games):
    endings = run(client, "play_games.py", host_url, guest_url, *games)
    assert set(endings) == {"quick match", *games, *(f"{game} against the AI" for game in games)}
    assert set(endings.values()) <= PLAYED_OUT, endings
