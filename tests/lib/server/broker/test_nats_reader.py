from fleetfire.server.broker.nats.client import OneConnectionClient

STREAM = (
    b"MSG a.1 1 5\r\nfirst\r\n"
    b"MSG a.2 1  0\r\n\r\n"
    b"MSG a.3 1 16\r\nMSG a.9 1 1\r\nx\r\n\r\n"
    b"MSG unheard 2 1\r\ny\r\n"
    b"HMSG a.4 1 16 16\r\nNATS/1.0 503\r\n\r\n\r\n"
    b"MSG a.5 1 reply 4\r\nlast\r\n"
)


async def test_messages_are_the_same_wherever_a_read_ends():
    for cut in range(len(STREAM) + 1):
        client, heard = OneConnectionClient(), []
        client._receivers[1] = lambda *message, heard=heard: heard.append(message)
        await client._ps.parse(STREAM[:cut])
        await client._ps.parse(STREAM[cut:])
        assert heard == [
            (b"a.1", b"first", None),
            (b"a.2", b"", None),
            (b"a.3", b"MSG a.9 1 1\r\nx\r\n", None),
            (b"a.4", b"", b"NATS/1.0 503\r\n\r\n"),
            (b"a.5", b"last", None),
        ], cut
