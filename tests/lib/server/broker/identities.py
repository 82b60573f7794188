"""Throwaway certificates and NATS accounts."""

import base64
import json
import os
import subprocess

import nkeys

from devtools import find_program


def certificate(directory, name):
    """A self-signed certificate for 127.0.0.1, which is thus its own CA, and its key."""
    cert, key = directory / f"{name}.pem", directory / f"{name}.key"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [find_program("openssl"), *options.split(), *names, "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


def account(tier=None, **storage):
    """A server's configuration, and the text of a credentials file that it accepts.

    `storage` holds JetStream limits, for the account or for its one `tier`.
    """
    operator, user = _key(nkeys.PREFIX_BYTE_OPERATOR), _key(nkeys.PREFIX_BYTE_USER)
    system, games = _key(nkeys.PREFIX_BYTE_ACCOUNT), _key(nkeys.PREFIX_BYTE_ACCOUNT)
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    storage = dict.fromkeys(["mem_storage", "disk_storage", "streams", "consumer"], -1) | storage
    limits = unlimited | {"conn": -1} | ({"tiered_limits": {tier: storage}} if tier else storage)
    accounts = {
        system.public_key.decode(): _jwt(operator, system, type="account"),
        games.public_key.decode(): _jwt(operator, games, type="account", limits=limits),
    }
    config = (
        f'operator: "{_jwt(operator, operator, type="operator")}"\n'
        f"system_account: {system.public_key.decode()}\n"
        f"resolver: MEMORY\nresolver_preload: {json.dumps(accounts)}"
    )
    credentials = (
        f"-----BEGIN NATS USER JWT-----\n{_jwt(games, user, type='user', **unlimited)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed.decode()}\n------END USER NKEY SEED------\n"
    )
    return config, credentials


def _key(prefix):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix))


def _jwt(issuer, subject, **claims):
    header = {"typ": "JWT", "alg": "ed25519-nkey"}
    body = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    body["nats"] = claims | {"version": 2}
    signed = b".".join(_base64(json.dumps(part).encode()) for part in (header, body))
    return (signed + b"." + _base64(issuer.sign(signed))).decode()


def _base64(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")
