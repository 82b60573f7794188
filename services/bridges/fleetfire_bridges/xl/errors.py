"""What can go wrong. Each message is a sentence for a person, and each kind has its HTTP status."""


class XlFault(Exception):
    """A request that is turned down. It has changed nothing."""

    status = 400


class PeerFault(XlFault):
    """The peer is not allowed, slow, gone or wrong."""


class Forbidden(XlFault):
    status = 403


class NoSuchGame(XlFault):
    status = 404


class TooLarge(XlFault):
    status = 413


class CannotOpenGame(XlFault):
    status = 503
