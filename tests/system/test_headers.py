import re

import pytest
from websockets.exceptions import InvalidStatus

from tests.system.samples import UNUSED_CODE
from tests.wire import assert_secured


async def test_every_api_reply_is_secured_and_never_stored(serve):
    table = await serve(create_room_permits_per_minute=2)
    ticket = await table.create()
    room = f"/api/v2/rooms/{ticket['roomCode']}"
    responses = [
        (200, await table.http.get("/api/v2/games")),
        (200, await table.http.get("/api/v2/config")),
        (200, await table.http.get(room)),
        (200, await table.get_replay(ticket)),
        (201, await table.http.post("/api/rooms")),
        (201, await table.http.post(f"{room}/seats")),
        (400, await table.http.get("/api/rooms/0")),
        (401, await table.http.get(f"{room}/replay")),
        (404, await table.http.get(f"/api/rooms/{UNUSED_CODE}")),
        (404, await table.http.get("/api/nothing")),
        (405, await table.http.put(room)),
        (409, await table.http.post(f"{room}/seats")),
        (413, await table.http.post(f"{room}/seats", content=" " * 20_000)),
        (429, await table.http.post("/api/rooms")),
    ]
    for status, response in responses:
        assert response.status_code == status, response.request
        assert response.headers["Cache-Control"] == "no-store"
        assert_secured(response.headers)


async def test_pages_and_static_files_are_secured(table):
    page = await table.http.get("/")
    scripts = sorted(re.findall(r'<script[^>]* src="(?:\./)?([^"]+)"', page.text))
    asset, *others = [await table.http.get(page.url.join(script)) for script in scripts]
    responses = [
        (200, page),
        (200, asset),
        *((200, other) for other in others),
        (200, await table.http.head("/")),
        (200, await table.http.get("/openapi.json")),
        (304, await table.http.get(asset.url, headers={"If-None-Match": asset.headers["ETag"]})),
        (404, await table.http.get("/assets/nothing.js")),
        (405, await table.http.post("/")),
    ]
    for status, response in responses:
        assert response.status_code == status, response.request
        assert_secured(response.headers)


async def test_odd_paths_find_no_file(table):
    for path in (
        "/assets/..%2F..%2F__init__.py",
        "/assets/%00",
        "/assets/" + "x" * 3000,
        "/assets/%FF",
        "/assets/",
    ):
        response = await table.http.get(path)
        assert response.status_code == 404, path
        assert_secured(response.headers)


async def test_upgrades_are_secured_and_not_compressed(table):
    code = await table.create_v1()
    for path in (f"/ws/rooms/{code}?role=host", "/ws/rooms/0", f"/ws/v2/rooms/{code}", "/ws/v2/rooms/0"):
        headers = (await table.connect(path)).response.headers
        assert_secured(headers)
        assert "Sec-WebSocket-Extensions" not in headers


@pytest.mark.parametrize("path", ["/ws/nothing", "/", "/assets/app.js", "/api/v2/games"])
async def test_refused_upgrade_is_secured(table, path):
    with pytest.raises(InvalidStatus) as refusal:
        await table.connect(path)
    assert refusal.value.response.status_code in (403, 404)
    assert_secured(refusal.value.response.headers)
