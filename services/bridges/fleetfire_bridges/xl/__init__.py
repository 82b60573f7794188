"""An instance of XL-Spaceship. Each game is a room, with one seat for our pilot and one for the peer."""
