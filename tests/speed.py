"""Which tests are slow. `run.py test` runs the quick ones, and `run.py test --slow` the rest.

A test is slow if it has the `slow` marker, uses a slow fixture, or its id starts as one in SLOW
does. QUICK overrides all three, so that the quick run has a little of every layer.
"""

SLOW_FIXTURES = {"browser", "app_file"}
SLOW = (
    # They run the firmware.
    "tests/emulator/",
    "tests/kit/test_link_cases.py",
    "tests/kit/test_link_firmware.py",
    "tests/lessons/test_bot.py",
    "tests/makecode/",
    "tests/quiz/test_firmware.py",
    "tests/release/test_boards.py",
    "tests/web/test_real_boards.py",
    "tests/web/test_third_game.py",
    # They start many processes, or wait in real time.
    "tests/gateway/test_gateway_command.py",
    "tests/gateway/test_service.py",
    "tests/kit/test_doctor.py",
    "tests/kit/test_flash_command.py",
    "tests/lab/test_tournament.py",
    "tests/web/test_play_with_bridge.py",
    # They play thousands of rounds.
    "tests/faults/test_fault_run.py",
    "tests/lessons/test_chance.py",
)
QUICK = (
    "tests/emulator/test_bridge.py::test_each_frame_is_a_line_and_the_bridge_never_transmits",
    "tests/emulator/test_games.py::test_the_dealer_alone_plays_blackjack_on_its_buttons",
    "tests/faults/test_fault_run.py::test_a_seed_repeats_frame_for_frame",
    "tests/gateway/test_gateway_command.py::test_it_tunes_the_bridge",
    "tests/kit/test_doctor.py::test_a_sound_set_up_passes_every_check",
    "tests/kit/test_link_firmware.py::test_a_tour_of_the_language",
    "tests/lab/test_tournament.py::test_a_folder_is_ranked",
    "tests/web/test_play_page.py::test_a_hand_of_blackjack_is_played_watched_and_logged[Mouse]",
)


def is_slow(item):
    if item.nodeid.startswith(QUICK):
        return False
    uses_slow_fixture = not SLOW_FIXTURES.isdisjoint(item.fixturenames)
    return (
        bool(item.get_closest_marker("slow")) or uses_slow_fixture or item.nodeid.startswith(SLOW)
    )
