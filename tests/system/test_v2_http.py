import json
import re

import pytest

from tests.system.samples import BAD_CODES, BAD_TEXTS, UNUSED_CODE, padded
from tests.wire import FLEET, problem

CLASSIC = {
    "size": 10,
    "fleet": [{"ship": ship, "shape": ["*" * len(cells)]} for ship, cells in FLEET.items()],
    "touching": True,
    "first": "host",
    "salvo": 1,
    "again": "never",
    "announce": "ship",
    "ammo": None,
}
JSON = {"Content-Type": "application/json"}

NOT_BODIES = (
    b"{",
    b"[]",
    b"1",
    b'"a"',
    b"name=Ada",
    b"\xff\xfe",
    b'{"name":NaN}',
    b"[" * 10_000,
    b"9" * 10_000,
)
BAD_SEATS = (
    {"unknown": 1},
    {"\ud800": 1},
    *({"name": name} for name in ("x" * 33, "\U0001f6a2" * 17, *BAD_TEXTS)),
)
BAD_ROOMS = (
    *({"game": game} for game in ("chess", "", "classic.>", "x" * 5000, 1)),
    *({"ai": level} for level in ("genius", "", True)),
    *({field: value} for field in ("turnSeconds", "readSeconds") for value in (0, -1, "60", True, 10**400)),
    *({field: value} for field in ("verified", "watchable") for value in ("true", 1)),
    {"turn_seconds": 60},
    *({"rules": rules} for rules in ([], "classic", {"unknown": 1}, {"salvo": 11}, {"first": "me"})),
    *({"rules": {"size": size}} for size in (4, 27, "10", 10.5, True, 10**400)),
    *({"rules": {"fleet": fleet}} for fleet in ([], [{}], [{"ship": "RAFT", "shape": ["."]}], "many")),
    {"rules": {"size": 5, "fleet": [{"ship": "BARGE", "shape": ["******"]}]}},
    {"rules": {"size": 5, "touching": False}},
)


async def test_games_lists_classic_with_its_rules_and_levels(table):
    games = {game["game"]: game for game in (await table.http.get("/api/v2/games")).json()["games"]}
    assert games["classic"]["rules"] == CLASSIC
    assert games["classic"]["levels"][:3] == ["easy", "medium", "hard"]


async def test_config_tells_the_web_app_its_settings(serve):
    table = await serve(public_url="https://example.org/play", join_retry_count=7, http_timeout_seconds=3)
    config = (await table.http.get("/api/v2/config")).json()
    assert config["publicUrl"] == "https://example.org/play"
    assert (config["joinRetryCount"], config["joinRetryDelayMs"], config["httpTimeoutSeconds"]) == (7, 500, 3)


async def test_create_and_join_each_give_a_ticket(table):
    host = await table.create()
    guest = await table.join(host["roomCode"])
    assert re.fullmatch("[A-HJ-NP-Z2-9]{6}", host["roomCode"])
    assert host == {"roomCode": host["roomCode"], "seat": "host", "token": host["token"]}
    assert guest == {"roomCode": host["roomCode"], "seat": "guest", "token": guest["token"]}
    assert host["token"] != guest["token"]


async def test_empty_body_means_the_defaults(table):
    for headers in ({}, JSON):
        created = await table.http.post("/api/v2/rooms", headers=headers)
        assert created.status_code == 201
        code = created.json()["roomCode"]
        assert (await table.http.post(f"/api/v2/rooms/{code}/seats", headers=headers)).status_code == 201
        room = await table.look_up(code)
        assert (room["game"], room["rules"], room["names"]) == (
            "classic",
            CLASSIC,
            {"host": None, "guest": None},
        )


async def test_body_as_curl_sends_it_is_read_as_json(table):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    created = await table.http.post("/api/v2/rooms", content='{"name":"Ada","ai":null}', headers=form)
    assert (await table.look_up(created.json()["roomCode"]))["names"]["host"] == "Ada"


async def test_rules_override_single_fields_of_the_game(table):
    ticket = await table.create(game="classic", rules={"size": 8, "salvo": 3})
    assert (await table.look_up(ticket["roomCode"]))["rules"] == {**CLASSIC, "size": 8, "salvo": 3}


async def test_look_up_follows_the_room_through_its_phases(table):
    async def state():
        room = await table.look_up(host.code)
        assert room["roomCode"] == host.code
        return room["phase"], room["freeSeat"], room["names"]

    names = {"host": "<b>Ada</b>", "guest": "\U0001f6a2" * 16}
    host = await table.sit(await table.create(name=names["host"]))
    assert await state() == ("waiting", True, {**names, "guest": None})
    guest = await table.sit(await table.join(host.code, name=names["guest"]))
    await host.command("READY")
    assert await state() == ("placing", False, names)
    await guest.command("READY")
    assert await state() == ("playing", False, names)
    await guest.command("RESIGN")
    assert await state() == ("finished", False, names)


async def test_code_is_trimmed_and_upper_cased(table):
    code = (await table.create())["roomCode"]
    typed = f"%20{code.lower()}%0A"
    assert (await table.look_up(typed))["roomCode"] == code
    ticket = await table.join(typed)
    assert ticket["roomCode"] == code
    assert (await table.sit({**ticket, "roomCode": typed})).seat == "guest"


async def test_opening_a_link_takes_no_seat(table):
    code = (await table.create())["roomCode"]
    page = await table.http.get(f"/join/{code}")
    assert (page.status_code, page.headers["content-type"].split(";")[0]) == (200, "text/html")
    assert problem(await table.http.get(f"/api/v2/rooms/{code}/seats")) == (405, "method-not-allowed")
    assert (await table.look_up(code))["freeSeat"]


async def test_second_guest_finds_the_seat_taken(table):
    code = (await table.create())["roomCode"]
    await table.join(code, name="First")
    refused = await table.http.post(f"/api/v2/rooms/{code}/seats", json={"name": "Second"})
    assert problem(refused) == (409, "seat-taken")
    assert (await table.look_up(code))["names"]["guest"] == "First"


@pytest.mark.parametrize(
    "route",
    [
        "GET /api/rooms/{}",
        "GET /api/v2/rooms/{}",
        "POST /api/v2/rooms/{}/seats",
        "GET /api/v2/rooms/{}/replay",
    ],
)
async def test_bad_code_is_400_and_unused_code_is_404(table, route):
    method, path = route.split()
    for code in BAD_CODES:
        assert problem(await table.http.request(method, path.format(code))) == (400, "bad-request"), code
    assert problem(await table.http.request(method, path.format(UNUSED_CODE))) == (404, "no-such-room")


async def test_malformed_room_is_400(table):
    for body in (*NOT_BODIES, *map(json.dumps, (*BAD_SEATS, *BAD_ROOMS))):
        response = await table.http.post("/api/v2/rooms", content=body, headers=JSON)
        assert response.status_code == 400, body[:100]
        assert problem(response) == (400, "bad-request")


async def test_malformed_join_is_400_and_takes_no_seat(table):
    ticket = await table.create()
    before = await table.replay(ticket)
    for body in (*NOT_BODIES, *map(json.dumps, BAD_SEATS)):
        response = await table.http.post(
            f"/api/v2/rooms/{ticket['roomCode']}/seats", content=body, headers=JSON
        )
        assert response.status_code == 400, body[:100]
        assert problem(response) == (400, "bad-request")
    assert await table.replay(ticket) == before


async def test_refusal_names_the_field_at_fault(table):
    assert "size" in (await table.http.post("/api/v2/rooms", json={"rules": {"size": 4}})).json()["detail"]
    assert "colour" in (await table.http.post("/api/v2/rooms", json={"colour": "red"})).json()["detail"]


async def test_body_over_16_kib_is_413_whether_or_not_its_length_is_declared(table):
    async def chunks():
        yield b"{}"
        for _ in range(16):
            yield b" " * 1024

    assert (await table.http.post("/api/v2/rooms", content=padded("{}", 16384))).status_code == 201
    for body in (padded("{}", 16385), chunks()):
        assert problem(await table.http.post("/api/v2/rooms", content=body)) == (413, "too-large")


async def test_unknown_route_and_method_are_problems_too(table):
    for path in ("/api", "/api/v3/rooms", f"/api/v2/rooms/{UNUSED_CODE}/nothing"):
        for method in ("GET", "POST"):
            assert problem(await table.http.request(method, path)) == (404, "not-found"), (method, path)
    for method, path in (("GET", "/api/rooms"), ("DELETE", "/api/v2/rooms"), ("POST", "/api/v2/games")):
        response = await table.http.request(method, path)
        assert problem(response) == (405, "method-not-allowed")
        assert response.headers["allow"]


async def test_public_port_serves_no_ops_route(table):
    for path in ("/metrics", "/healthz", "/readyz"):
        assert (await table.http.get(path)).status_code == 404, path


async def test_openapi_describes_every_route_and_no_422(table):
    document = (await table.http.get("/openapi.json")).json()
    operations = {
        f"{method.upper()} {path}": operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }
    for route, statuses in {
        "POST /api/rooms": {"201", "409", "429", "503"},
        "GET /api/rooms/{code}": {"200", "400", "404", "429", "503"},
        "GET /api/v2/games": {"200"},
        "GET /api/v2/config": {"200"},
        "POST /api/v2/rooms": {"201", "400", "409", "429", "503"},
        "POST /api/v2/rooms/{code}/seats": {"201", "400", "404", "409", "429", "503"},
        "GET /api/v2/rooms/{code}": {"200", "400", "404", "429", "503"},
        "GET /api/v2/rooms/{code}/replay": {"200", "400", "401", "404", "429", "503"},
    }.items():
        responses = operations[route]["responses"]
        assert statuses <= responses.keys(), route
        assert all("application/problem+json" in responses[s]["content"] for s in statuses if s >= "400"), (
            route
        )
    assert [route for route, operation in operations.items() if "422" in operation["responses"]] == []
    assert not operations["POST /api/v2/rooms"]["requestBody"].get("required")
    references = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(document)))
    assert references <= {f"#/components/schemas/{name}" for name in document["components"]["schemas"]}
