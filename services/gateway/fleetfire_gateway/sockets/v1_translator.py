"""Protocol v1 in terms of v2, for one v1 seat. No I/O: frames become commands, and events become frames."""

from typing import Any, NamedTuple

from fleetfire.games.moves import Answer
from fleetfire.games.seats import Seat
from fleetfire.protocol import frames, v1
from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import FrameError

Event = dict[str, Any]


class V1Ending(NamedTuple):
    code: Close
    says_quit: bool = False


_QUIT = V1Ending(Close.NORMAL, says_quit=True)


class V1Translator:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._last_id = 0
        # The command id and seq of the newest SHOT, and the seq of the last one that was accepted.
        self._offered = (0, 0)
        self._last_seq = 0
        self._pending_seq: int | None = None
        self._peer_shots = 0
        self._peer_speaks_v2 = False
        self._has_said_hello = False
        # The server has said HELLO for a v2 peer.
        self._has_heard_hello = False
        self._held: list[v1.Frame] = []
        # A sinking whose next event shows whether it was the last.
        self._sinking: v1.Result | None = None
        self._game_over = False
        self.ending: V1Ending | None = None

    def command_for(self, frame: v1.Frame) -> frames.Command | None:
        """Raises `FrameError` for a wrong `seq`."""
        self._last_id = command_id = self._last_id + 1
        match frame:
            case v1.Ready():
                return frames.Ready(id=command_id)
            case v1.Shot():
                if frame.seq <= self._last_seq:
                    raise FrameError("CONFLICT", f"seq must be above {self._last_seq}.")
                self._offered = (command_id, frame.seq)
                return frames.Fire(id=command_id, cells=[frame.coord])
            case v1.Result():
                if frame.seq != self._pending_seq:
                    raise FrameError("CONFLICT", "No shot with that seq awaits your result.")
                outcome = "SUNK" if frame.outcome == "GAME_OVER" else frame.outcome
                return frames.Report(id=command_id, results=[Answer(outcome=outcome, ship=frame.ship)])
            case v1.Chat():
                return frames.Chat(id=command_id, text=frame.text)
            case v1.Quit():
                return frames.Leave(id=command_id)
            case v1.Hello() | v1.Error():
                return None

    def accepted(self, frame: v1.Frame) -> None:
        if isinstance(frame, v1.Shot):
            self._last_seq = frame.seq
        elif isinstance(frame, v1.Hello):
            self._has_said_hello = True

    def read(self, event: Event) -> None:
        if self.ending is not None:
            return
        if self._sinking is not None:
            sinking, self._sinking = self._sinking, None
            self._game_over = event["type"] == "FINISHED" and event["reason"] == "sunk"
            self._held.append(
                sinking.model_copy(update={"outcome": "GAME_OVER"}) if self._game_over else sinking
            )
        if event["type"] == "FIRED" and event["seat"] == self._seat and event["id"] == self._offered[0]:
            # The event can come before rooms' own answer, and the peer's result with it.
            self._last_seq = self._offered[1]
        if event["type"] == "JOINED":
            self._peer_speaks_v2 |= event["seat"] != self._seat and "v1" not in event
        elif event["type"] in ("LEFT", "FINISHED", "CLOSED"):
            self._read_ending(event)
        elif "v1" in event:
            self._read_v1_frame(event)
        elif event.get("seat") not in (None, self._seat):
            self._read_v2_move(event)

    def take_frames(self) -> list[v1.Frame]:
        """What the seat should be sent now."""
        ready: list[v1.Frame] = []
        if (
            self._peer_speaks_v2
            and not self._has_heard_hello
            and (self._seat == "host" or self._has_said_hello)
        ):
            self._has_heard_hello = True
            ready.append(v1.Hello())
        if self._has_said_hello or not self._peer_speaks_v2:
            ready += self._held
            self._held = []
        if self.ending and self.ending.says_quit:
            ready.append(v1.Quit())
        return ready

    def _read_v1_frame(self, event: Event) -> None:
        frame = v1.frame_from(event["v1"])
        if isinstance(frame, v1.Result) and frame.outcome == "GAME_OVER":
            self._game_over = True
        if event["seat"] != self._seat:
            if isinstance(frame, v1.Shot):
                self._pending_seq = frame.seq
            self._held.append(frame)

    def _read_v2_move(self, event: Event) -> None:
        match event["type"]:
            case "READIED":
                self._held.append(v1.Ready())
            case "CHATTED":
                self._held.append(v1.Chat(text=event["text"]))
            case "FIRED":
                self._pending_seq = self._peer_shots = self._peer_shots + 1
                self._held.append(v1.Shot(seq=self._peer_shots, coord=event["cells"][0]))
            case "REPORTED":
                answer = event["results"][0]
                result = v1.Result(seq=self._last_seq, outcome=answer["outcome"], ship=answer.get("ship"))
                if result.outcome == "SUNK" and event["next"] is None:
                    self._sinking = result
                else:
                    self._held.append(result)

    def _read_ending(self, event: Event) -> None:
        if event["type"] == "LEFT":
            # LEFT has an id when a command caused it, and none when a socket was lost.
            if event["seat"] == self._seat:
                self.ending = V1Ending(Close.NORMAL if "id" in event else Close.GOING_AWAY)
            else:
                self.ending = _QUIT if "id" in event else V1Ending(Close.PEER_GONE)
        elif event["type"] == "CLOSED":
            self.ending = _QUIT if self._game_over else V1Ending(Close.GOING_AWAY)
        elif event["reason"] == "abandoned":
            if event["winner"] == self._seat:
                self.ending = V1Ending(Close.PEER_GONE)
        elif not self._game_over:
            self.ending = _QUIT
