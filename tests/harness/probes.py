"""Plain HTTP requests to ops and monitoring ports."""

from http.client import HTTPConnection, HTTPException


def fetch(port, path):
    """The status and body, or `(None, "")` if there is no answer."""
    connection = HTTPConnection("127.0.0.1", port, timeout=2)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except (OSError, HTTPException):
        return None, ""
    finally:
        connection.close()
