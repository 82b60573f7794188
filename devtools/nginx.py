"""A real nginx that balances HTTP and WebSockets over gateways."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from devtools.ports import free_port
from devtools.probes import fetch
from devtools.process import Process
from devtools.programs import find_program
from devtools.services import Fleetfire

_OWN_HEALTH = "/.nginx-ready"
_TEMPORARY_PATHS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Process):
    """`gateways` are services or URLs, and may be set at any time before a start. Nothing is sticky.

    With a `sub_path` such as `/games/fleetfire`, only that is served, and `url` ends with it. The gateways
    get requests without it, unless `strip` is false. A connection that is silent for `idle_seconds` is cut.
    """

    def __init__(
        self,
        gateways: Iterable[Fleetfire | str] = (),
        *,
        sub_path: str = "",
        strip: bool = True,
        idle_seconds: float = 60,
        port: int | None = None,
        directory: Path | None = None,
    ) -> None:
        super().__init__("nginx", [find_program("nginx")], directory=directory)
        self.gateways = list(gateways)
        self.sub_path = sub_path.rstrip("/")
        self.strip = strip
        self.idle_seconds = idle_seconds
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}{self.sub_path}"
        self.ws_url = f"ws://127.0.0.1:{self.port}{self.sub_path}"
        self._config_path = self.directory / "nginx.conf"
        self.command += ["-p", str(self.directory), "-e", "stderr", "-c", str(self._config_path)]

    @property
    def ready(self) -> bool:
        return fetch(self.port, _OWN_HEALTH)[0] == 204

    def start(self, *, wait: bool = True) -> Self:
        self._config_path.write_text(self._config())
        return super().start(wait=wait)

    def _config(self) -> str:
        hosts = [(g if isinstance(g, str) else g.url).removeprefix("http://") for g in self.gateways]
        # By default one refused connection bars a gateway for 10 s, even once it is the only one left.
        servers = " ".join(f"server {host} max_fails=0;" for host in hosts)
        temporary = " ".join(f"{name}_temp_path nginx-{name};" for name in _TEMPORARY_PATHS)
        return f"""
            # One process, so that a signal reaches all of it.
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr warn;
            events {{ worker_connections 8192; }}
            http {{
                access_log off;
                {temporary}
                map $http_upgrade $connection_upgrade {{ default upgrade; "" close; }}
                upstream gateways {{ {servers} }}
                server {{
                    listen 127.0.0.1:{self.port} backlog=4096;
                    location = {_OWN_HEALTH} {{ return 204; }}
                    location {self.sub_path}/ {{
                        proxy_pass http://gateways{"/" if self.strip else ""};
                        proxy_http_version 1.1;
                        proxy_set_header Host $http_host;
                        proxy_set_header Upgrade $http_upgrade;
                        proxy_set_header Connection $connection_upgrade;
                        proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                        proxy_set_header X-Forwarded-Proto $scheme;
                        proxy_connect_timeout 1s;
                        proxy_read_timeout {round(self.idle_seconds * 1000)}ms;
                    }}
                    {"location / { return 404; }" if self.sub_path else ""}
                }}
            }}
        """
