"""What our client relies on in nats-py's private parts. A failure says what a new release has changed."""

import inspect

import pytest
from nats.aio.client import Client

from fleetfire.server.broker.nats import NatsAccess
from fleetfire.server.broker.nats.client import OneConnectionClient
from fleetfire.server.broker.nats.urls import parse_urls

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
            (b"a.1", b"", b"first", None),
            (b"a.2", b"", b"", None),
            (b"a.3", b"", b"MSG a.9 1 1\r\nx\r\n", None),
            (b"a.4", b"", b"", b"NATS/1.0 503\r\n\r\n"),
            (b"a.5", b"reply", b"last", None),
        ], cut


@pytest.mark.parametrize("method", ["_process_msg", "_remove_sub", "_close"])
def test_library_has_each_method_that_we_override_with_the_same_parameters(method):
    theirs, ours = (inspect.signature(getattr(kind, method)) for kind in (Client, OneConnectionClient))
    assert list(theirs.parameters) == list(ours.parameters)


async def test_library_keeps_its_state_where_we_look_for_it(nats_node):
    client = OneConnectionClient()
    await client.dial(*parse_urls([nats_node.url], NatsAccess()))
    assert client._status == Client.CONNECTED
    assert client._max_payload == client._server_info["max_payload"]
    assert not client._transport._io_writer.transport.is_closing()

    expected = client._sid + 1
    subscription = await client.subscribe("a")
    assert client._sid == expected
    assert client._pending == [b"SUB a  %d\r\n" % expected]
    assert client._pending_data_size == len(client._pending[0])

    client._receivers[expected] = print
    await subscription.unsubscribe()
    assert client._receivers == {}, "unsubscribing goes through _remove_sub"
    await client.close()
    assert client.ended.is_set(), "closing goes through _close"
