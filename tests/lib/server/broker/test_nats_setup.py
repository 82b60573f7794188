import asyncio
import json
import traceback
from contextlib import ExitStack

import pytest
from nats.aio.transport import TcpTransport

from devtools import NatsNode
from fleetfire.server.broker import Misconfigured, StreamSpec
from fleetfire.server.broker.nats import NatsAccess, NatsBroker
from tests.lib.server.broker import identities

SECRET = "hunter2"


@pytest.fixture
def server(tmp_path):
    with ExitStack() as stack:
        yield lambda config="", **options: stack.enter_context(
            NatsNode(directory=tmp_path, config=config, **options)
        )


@pytest.fixture
def works(connect):
    async def works(url, **access):
        broker = await connect([url], access=NatsAccess(**access))
        return await broker.stream(StreamSpec("log")).append("a", b"") > 0

    return works


async def refusal(*urls, replicas=1, **access):
    """The one line with which connecting fails. No secret is in it, or in anything chained to it."""
    with pytest.raises(Misconfigured) as caught:
        await asyncio.wait_for(NatsBroker(urls, replicas=replicas, access=NatsAccess(**access)).connect(), 20)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    [line] = str(caught.value).splitlines()
    return line


async def test_user_and_password_come_from_settings_or_the_url(server, works):
    url = server('authorization { user: ada, password: "p@ss/word" }').url
    assert await works(url, user="ada", password="p@ss/word")
    assert await works(url.replace("nats://", " ada:p%40ss%2Fword@"))
    assert await works(url.replace("//", "//ada:stale@"), user="ada", password="p@ss/word")
    expected = (
        f"NATS at {url} refused the credentials: check the user and password, token or credentials file."
    )
    assert await refusal(url) == expected
    assert await refusal(url, user="ada", password=SECRET) == expected
    assert await refusal(url.replace("//", f"//ada:{SECRET}@")) == expected
    assert "set both" in await refusal(url, password=SECRET)


async def test_token_comes_from_settings_or_the_url(server, works):
    url = server("authorization { token: sesame }").url
    assert await works(url, token="sesame")
    assert await works(url.replace("//", "//sesame@"))
    assert "refused the credentials" in await refusal(url.replace("//", f"//{SECRET}@"))


async def test_credentials_file_works_however_it_was_saved(server, works, tmp_path):
    config, credentials = identities.account()
    url, path = server(config).url, tmp_path / "user.creds"
    for text in (credentials, "\ufeff" + credentials.replace("\n", "\r\n").strip()):
        path.write_bytes(text.encode())
        assert await works(url, credentials_file=path)
    path.write_text(identities.account()[1])
    assert "refused the credentials" in await refusal(url, credentials_file=path)
    for text in ("", SECRET, credentials.replace("SEED-----\nSU", "SEED-----\n11")):
        path.write_text(text)
        assert "is not a NATS credentials file" in await refusal(url, credentials_file=path)
    assert "Cannot read" in await refusal(url, credentials_file=tmp_path / SECRET)


def test_access_keeps_secrets_out_of_its_repr():
    assert SECRET not in repr(NatsAccess(user=SECRET, password=SECRET, token=SECRET))


async def test_tls_checks_the_server(server, works, tmp_path):
    cert, key = identities.certificate(tmp_path, "server")
    stranger, _ = identities.certificate(tmp_path, "stranger")
    url = server(f'tls {{ cert_file: "{cert}", key_file: "{key}" }}').url
    assert await works(url, ca_file=cert)
    assert await works(url.replace("nats:", "tls:"), ca_file=str(cert))
    assert "is not trusted" in await refusal(url)
    assert "is not trusted" in await refusal(url, ca_file=stranger)
    assert "Hostname mismatch" in await refusal(url.replace("127.0.0.1", "localhost"), ca_file=cert)


async def test_tls_first_must_be_set_as_the_server_has_it(server, works, tmp_path):
    cert, key = identities.certificate(tmp_path, "server")
    files = f'cert_file: "{cert}", key_file: "{key}"'
    url = server(f"tls {{ {files}, handshake_first: true }}", version="2.15").url
    assert await works(url, ca_file=cert, tls_first=True)
    assert "is not trusted" in await refusal(url, tls_first=True)
    assert "set FLEETFIRE_NATS_TLS_FIRST=true" in await refusal(url, ca_file=cert)
    usual = server(f"tls {{ {files} }}", name="usual").url
    assert "unset FLEETFIRE_NATS_TLS_FIRST" in await refusal(usual, ca_file=cert, tls_first=True)


async def test_greeting_that_comes_before_our_handshake_begins_is_explained_too(
    server, tmp_path, monkeypatch
):
    cert, key = identities.certificate(tmp_path, "server")
    url, connect_tls = (
        server(f'tls {{ cert_file: "{cert}", key_file: "{key}" }}').url,
        TcpTransport.connect_tls,
    )

    async def after_the_greeting(transport, *arguments):
        await transport.readline()
        await connect_tls(transport, *arguments)

    monkeypatch.setattr(TcpTransport, "connect_tls", after_the_greeting)
    assert "unset FLEETFIRE_NATS_TLS_FIRST" in await refusal(url, ca_file=cert, tls_first=True)


async def test_mutual_tls_checks_the_client(server, works, tmp_path):
    ca, server_key = identities.certificate(tmp_path, "server")
    cert, key = identities.certificate(tmp_path, "client")
    other_cert, other_key = identities.certificate(tmp_path, "stranger")
    url = server(
        f'tls {{ cert_file: "{ca}", key_file: "{server_key}", ca_file: "{cert}", verify: true }}'
    ).url
    assert await works(url, ca_file=ca, cert_file=cert, key_file=key)
    assert "wants a client certificate" in await refusal(url, ca_file=ca)
    line = await refusal(url, ca_file=ca, cert_file=other_cert, key_file=other_key)
    assert "wants a client certificate" in line


async def test_bad_tls_files_are_named_and_tls_is_never_dropped(shared_node, tmp_path):
    cert, key = identities.certificate(tmp_path, "client")
    _, other_key = identities.certificate(tmp_path, "stranger")
    url = shared_node.url
    assert "CA file (No such file" in await refusal(url, ca_file=tmp_path / "missing")
    assert "CA file (wrong contents)" in await refusal(url, ca_file=key)
    assert "key files (wrong contents)" in await refusal(url, cert_file=cert, key_file=other_key)
    assert "needs its certificate" in await refusal(url, key_file=key)
    assert "does not offer TLS" in await refusal(url, ca_file=cert)
    assert "does not offer TLS" in await refusal(url.replace("nats:", "tls:"))


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:{port}",
        "nats://",
        "nats://127.0.0.1:99999",
        "nats://[::1",
        "nats://127.0.0.1 :{port}",
        "nats://127..0.1:{port}",
        "nats://ada:{secret}/x@127.0.0.1:{port}",
        "nats://{secret}#x@127.0.0.1:{port}",
    ],
)
async def test_bad_url_is_refused_without_being_repeated(shared_node, url):
    url = url.format(port=shared_node.port, secret=SECRET)
    assert (await refusal(url)).startswith("The NATS URL is not valid")
    assert (await refusal(shared_node.url, url)).startswith("NATS URL number 2 is not valid")


async def test_some_url_is_needed():
    assert "No NATS URL" in await refusal()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"jetstream": False}, "start nats-server with --jetstream"),
        ({"config": "accounts { a { users: [{user: u, password: p}] } }"}, "enable it for this account"),
        ({"config": "max_payload: 64KB"}, "set its max_payload to 1MB"),
        (
            {"config": 'authorization { users: [{user: u, password: p, permissions: {publish: "a"}}] }'},
            "denies this user a subject",
        ),
    ],
)
async def test_unfit_server_is_refused(server, options, advice):
    assert advice in await refusal(server(**options).url, user="u", password="p")


async def test_replicas_need_a_cluster(shared_node):
    assert "is a lone server" in await refusal(shared_node.url, replicas=3)
    assert "to 1, 3 or 5" in await refusal(shared_node.url, replicas=7)


@pytest.mark.parametrize(
    ("version", "replicas", "advice"),
    [("2.9.10", 3, "to 2.10.27 or later"), ("2.10.26", 3, "to 2.10.27 or later"), ("2.8.4", 1, "to 2.9 or")],
)
async def test_old_server_is_refused(version, replicas, advice):
    """Not every machine has these versions, and the greeting is all that is read of them."""

    async def greet(reader, writer):
        writer.write(b"INFO %s\r\n" % json.dumps({"version": version, "cluster": "old"}).encode())
        await reader.readuntil(b"PING\r\n")
        writer.write(b"PONG\r\n")
        await writer.drain()
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as old:
        line = await refusal(f"127.0.0.1:{old.sockets[0].getsockname()[1]}", replicas=replicas)
    assert f"is version {version}" in line
    assert advice in line
