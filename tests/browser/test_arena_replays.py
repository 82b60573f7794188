from playwright.sync_api import expect

from tests.cli.bots.running import SMALL_SEA, fleetfire, write


def test_viewer_opens_the_arena_s_wins_and_forfeits(player, tmp_path):
    stuck = write(tmp_path, "stuck.py", "def move(view): return 'A1'")
    fleetfire("arena", "hard", "easy", stuck, *SMALL_SEA, "--games=1", "--workers=1", "--replays", tmp_path)
    for name, ending in [
        ("1-hard-vs-easy", "hard sank the whole fleet."),
        ("2-hard-vs-stuck", "stuck resigned"),
    ]:
        player.visit("/replay")
        player.page.get_by_label("Choose a replay file").set_input_files(tmp_path / f"{name}.jsonl")
        player.sees("Move 0 of")
        expect(player.page.get_by_role("gridcell", name="Boat")).to_have_count(4)
        player.press("Last move")
        player.sees(ending)
        player.press("Close")
