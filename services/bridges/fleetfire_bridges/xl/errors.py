"""What can go wrong. Each message is a sentence for a person, and each kind has its HTTP status."""


class Fault(Exception):
    """A request that is turned down. It has changed nothing."""

    status = 400


class PeerFault(Fault):
    """The peer is not allowed, slow, gone or wrong."""


class Forbidden(Fault):
    status = 403


class NoSuchGame(Fault):
    status = 404


class TooLarge(Fault):
    status = 413


class Unavailable(Fault):
    status = 503
