"""What every HTTP reply must be like."""


def problem(response):
    """The status and type of an error reply, once its shape has been checked."""
    assert response.headers.get("content-type") == "application/problem+json", (response, response.text)
    body = response.json()
    assert body["status"] == response.status_code and body["title"] and body["detail"], body
    return response.status_code, body["type"]


def assert_secured(headers):
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["Referrer-Policy"] == "no-referrer"
    policy = {name: rest for name, *rest in map(str.split, headers["Content-Security-Policy"].split(";"))}
    assert policy["default-src"] in (["'self'"], ["'none'"])
    assert set(policy.get("script-src", [])) <= {"'self'"}
    assert {source for sources in policy.values() for source in sources} <= {
        "'self'",
        "'none'",
        "data:",
        "blob:",
    }
