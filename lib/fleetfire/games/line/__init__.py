"""Hold That Line, a game by Sid Sackson. It has no secrets, so the server referees all of it."""
