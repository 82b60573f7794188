"""Reading a QR code off the screen."""

import base64
from pathlib import Path

JSQR = Path(__file__).parents[2] / "web/node_modules/jsqr/dist/jsQR.js"
DECODE = """async (png) => {
  const picture = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  await picture.decode();
  const { width, height } = picture;
  const canvas = new OffscreenCanvas(width, height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const pixels = canvas.getImageData(0, 0, width, height).data;
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}"""


def scan(player):
    """What another library reads in the pixels on screen."""
    picture = player.page.get_by_role("img", name="QR code").screenshot()
    player.page.evaluate(JSQR.read_text(encoding="utf-8"))
    return player.page.evaluate(DECODE, base64.b64encode(picture).decode())
