import json


class Cable:
    """Lies between a page and the gateway. Once cut, the newest socket stays open but loses frames."""

    def __init__(self, page):
        self._sockets = 0
        self._cut = set()
        self.hellos = []
        # While true, each new socket is cut from its start.
        self.is_dead = False
        page.route_web_socket("**/ws/**", self._connect)

    def cut(self, *directions):
        """Any of "up", "down", and "close" for the gateway's closing of the socket."""
        self._cut |= {(self._sockets, direction) for direction in directions}

    def _connect(self, page_end):
        self._sockets += 1
        number, server_end = self._sockets, page_end.connect_to_server()
        if self.is_dead:
            self.cut("up", "down")

        def up(text):
            if (frame := json.loads(text))["type"] == "HELLO":
                self.hellos.append(frame)
            if (number, "up") not in self._cut:
                server_end.send(text)

        page_end.on_message(up)
        server_end.on_message(lambda text: (number, "down") in self._cut or page_end.send(text))
        server_end.on_close(
            lambda code, reason: (number, "close") in self._cut or page_end.close(code=code, reason=reason)
        )
