"""What stands between the page and the gateway."""

import re

from devtools import RAISED_LIMITS, Fleetfire, Nginx


class WithoutUpgrade(Nginx):
    def _config(self):
        return re.sub(r"proxy_set_header (Upgrade|Connection) .*", "", super()._config())


def test_page_and_log_name_websockets_behind_a_proxy_that_drops_them(new_player, cluster):
    with Fleetfire("gateway", nats=cluster.nats_urls, settings=RAISED_LIMITS) as gateway:
        with WithoutUpgrade([gateway]) as proxy:
            player = new_player(url=proxy.url)
            player.visit("/computer/classic/easy")
            player.sees("The server answers, but WebSockets do not get through to it.")
            player.page.close()
        assert gateway.log.count("a proxy is not passing WebSockets on") == 1
    player.forgive("Unexpected response code: 400")
