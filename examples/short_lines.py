"""Plays Hold That Line with the shortest lines that it can draw. Run it with --game line."""

import random

NAME = "Short Lines"


def move(view):
    shortest = min(map(length, view.legal))
    return random.choice([line for line in view.legal if length(line) == shortest])


def length(line):
    rows = ord(line.start[0]) - ord(line.end[0])
    columns = int(line.start[1:]) - int(line.end[1:])
    return max(abs(rows), abs(columns))
