import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible

# On 3x3 dots. Whoever draws first also draws last.
GAME = [("A1", "A3"), ("A3", "C3"), ("C3", "C1"), ("A1", "B1"), ("B1", "B2")]


def dot(player, name):
    return player.cell("Dots", name)


def dots(player, state):
    return [name for name, label in player.board("Dots").items() if label.endswith(state)]


def tap(player, start, end):
    for name in (start, end):
        player.act(dot(player, name))


def drag(player, start, end):
    player.page.mouse.move(**player.centre("Dots", start))
    player.page.mouse.down()
    player.page.mouse.move(**player.centre("Dots", end), steps=2)
    player.page.mouse.up()


def swipe(player, start, end):
    screen = player.page.context.new_cdp_session(player.page)
    for kind, name in [("touchStart", start), ("touchMove", end), ("touchEnd", None)]:
        points = [player.centre("Dots", name)] if name else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_mouse_and_finger_play_a_watched_game_and_resume_it(new_player):
    host, guest, spectator = new_player(), new_player(phone=True), new_player()
    ticket = host.open_room(game="line", name="Heron", rules={"size": 3}, watchable=True)
    host.sit_at(ticket)
    host.waits_for("Waiting for an opponent")
    guest.visit(f"/join/{ticket['roomCode']}")
    guest.sees("by Sid Sackson")
    guest.press("Join game")
    spectator.visit(f"/watch/{ticket['roomCode']}")

    for number, stroke in enumerate(GAME):
        player, draw = [(host, drag), (guest, tap), (host, tap), (guest, swipe), (host, drag)][number]
        if number == 3:
            guest.page.reload()
            guest.waits_for("Your turn")
            assert_accessible(guest.page)
        player.waits_for("Your turn")
        draw(player, *stroke)
        player.sees("You drew {} to {}.".format(*stroke))

    guest.waits_for("You win!")
    host.sees("You drew the last line.")
    spectator.sees("Heron drew B1 to B2.")
    assert dots(spectator, "end") == ["B2", "C1"]
    assert dots(spectator, "free") == []


def test_game_against_the_computer_at_the_size_chosen_in_the_menu(player):
    player.visit()
    player.page.get_by_role("radio", name="Line").check()
    player.press("Rules and clock")
    player.page.get_by_label("Dots").select_option("5×5")
    player.press("Done")
    player.page.get_by_role("button", name="Medium").click()
    player.waits_for("Your turn")
    assert len(dots(player, "free")) == 25
    tap(player, "A1", "E5")
    reply = player.page.get_by_text(re.compile(r"\(medium\) drew [A-E]"))
    while True:
        expect(reply.or_(player.headline.filter(has_text="win")).first).to_be_visible()
        if not player.has_turn():
            break
        answered = reply.inner_text()
        for start in dots(player, "start here")[:1]:
            dot(player, start).click()
        player.page.get_by_label(", draw to here").last.click()
        expect(player.page.get_by_text(answered)).to_have_count(0)
    player.sees("drew the last line.")


def test_two_share_a_keyboard_with_no_request_and_start_anew(player):
    player.visit("/together/3")
    player.waits_for(re.compile("Orange"))
    dot(player, "A1").focus()
    player.keys("Enter")
    assert dots(player, "draw to here") == ["A2", "A3", "B1", "B2", "C1", "C3"]
    player.keys("ArrowDown", "ArrowRight", "Space")
    player.sees("Orange drew A1 to B2.")
    assert dots(player, "start here") == ["A1", "B2"]
    player.keys("Enter", "ArrowUp", "Enter", "Enter", "ArrowDown", "Home", "Enter")
    player.sees("A line may not touch or cross the path.")
    assert_accessible(player.page)

    player.page.reload()
    player.sees("Blue drew B2 to A2.")
    player.page.wait_for_load_state("networkidle")
    player.requests.clear()
    for stroke in [("A2", "A3"), ("A3", "C3"), ("C3", "C1"), ("C1", "B1")]:
        drag(player, *stroke)
    player.waits_for("Orange wins")
    assert_accessible(player.page)
    player.press("New game")
    player.waits_for(re.compile("Blue"))
    assert len(dots(player, "free")) == 9
    assert player.requests == []
