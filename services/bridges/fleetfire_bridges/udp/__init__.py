"""Console Battleship, whose clients send one UDP datagram for each message."""
