"""Photographs every OLED screen as the firmware draws it: python -m benchmarks.screens FOLDER"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from bittable.simulator.bots import Bot
from bittable.simulator.parts.sdcard import SdCard
from dealer_node.games.quiz import QUIZ
from protocol import frames
from tests.card.images import CardImage
from tests.card.samples import sample_files
from tests.emulator.tables import FirmwareRoom
from tests.oled import shows

SCALE, MARGIN, ACROSS = 3, 12, 3
LIT, UNLIT, BEZEL = (150, 225, 255), (6, 10, 16), (36, 40, 48)
README_SCREENS = (
    "lobby", "solo-hand", "class-hand", "few-results", "class-race", "class-podium",
)  # fmt: skip


class Camera:
    def __init__(self, seed):
        self.room = FirmwareRoom(seed)
        self.dealer = self.room.flash("dealer")
        self.photos = {}

    def take(self, name, phase=None, after_ms=150):
        if phase is not None:
            self.room.wait_for_phase(phase, 120_000)
        self.room.run(after_ms)
        photo = Image.new("RGB", (128, 64))
        photo.putdata([LIT if dot == "#" else UNLIT for dot in "".join(self.dealer.oled.picture())])
        self.photos[name] = photo.resize((128 * SCALE, 64 * SCALE), Image.Resampling.NEAREST)

    def read(self, name, text):
        self.room.run_until(lambda: shows(self.dealer.oled, text), 20_000)
        self.take(name, after_ms=80)

    def seat(self, bots):
        return [Bot(self.room, self.room.add_player(), pace=0.5) for _ in range(bots)]


def alone():
    camera = Camera(seed=4)
    room, dealer = camera.room, camera.dealer
    dealer.hold("button_b")
    room.run_until(lambda: "#" in dealer.oled.picture()[44])
    room.run(600)
    dealer.release("button_b")
    camera.take("wiring-check")
    room.press(dealer, "button_a")
    camera.take("empty-lobby", frames.PHASE_LOBBY)
    room.press(dealer, "button_b")
    room.wait_for_phase(frames.PHASE_PLAYING)
    room.run(400)
    room.press(dealer, "button_a")
    camera.take("solo-hand")
    room.add_player()
    room.run(1500)
    camera.take("solo-arrival", after_ms=2000)
    room.press(dealer, "button_b")
    camera.take("solo-dealer", after_ms=2100)
    camera.take("solo-result", frames.PHASE_RESULTS)
    return camera.photos


def together(prefix, bots):
    camera = Camera(seed=2)
    room, dealer = camera.room, camera.dealer
    seated = camera.seat(bots)
    room.run_until(lambda: len(room.air.present()) == bots)
    camera.take(f"{prefix}-lobby")
    room.start_game(dealer, frames.BLACKJACK, bots)
    camera.take(f"{prefix}-hand", after_ms=1800)
    camera.take(f"{prefix}-dealer", frames.PHASE_DEALER, 2200)
    camera.take(f"{prefix}-results", frames.PHASE_RESULTS)
    room.hold_both(dealer)
    camera.take(f"{prefix}-podium", frames.PHASE_PODIUM)
    camera.take(f"{prefix}-standings", after_ms=5000)
    room.press(dealer, "button_a")
    room.wait_for_phase(frames.PHASE_LOBBY)
    room.hold_both(dealer)
    camera.take("question")
    room.press(dealer, "button_b")
    room.start_game(dealer, frames.BULLS, bots)
    camera.take(f"{prefix}-race", after_ms=12_000)
    room.press(dealer, "button_b")
    camera.take(f"{prefix}-paused")
    room.press(dealer, "button_b", "button_a")
    camera.take(f"{prefix}-race-results", frames.PHASE_RESULTS)
    for bot in seated:
        bot.stop()
    room.back_to_lobby(dealer)
    room.start_game(dealer, frames.BLACKJACK, bots)
    room.press(dealer, "button_a")
    camera.take(f"{prefix}-waiting", frames.PHASE_WAITING)
    dealer.reset()
    camera.read("scores-lost", "scores lost")
    return camera.photos


def quiz():
    camera = Camera(seed=3)
    room, dealer, seated = camera.room, camera.dealer, camera.seat(27)
    room.start_game(dealer, QUIZ, len(seated))
    camera.take("quiz-picking", after_ms=1500)
    camera.take("quiz-tally", frames.PHASE_DEALER, 600)
    room.mark(dealer, right=2)
    camera.take("quiz-marked")
    return camera.photos


def with_news(folder):
    camera = Camera(seed=1)
    room, dealer = camera.room, camera.dealer
    image = CardImage(folder / "card.img", sample_files() | {"im01/config.txt": b"1E+41"})
    dealer.attach_spi(SdCard(image.path), select="P16")
    camera.read("starting", "Table 1")
    camera.read("card-fault", "config.txt")
    camera.seat(1)
    room.start_game(dealer, frames.BLACKJACK, 1)
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.hold_both(dealer)
    camera.take("podium-alone", frames.PHASE_PODIUM, 500)
    dealer.power_off()
    rival = room.add_dealer()
    room.run(3000)
    dealer.power_on()
    camera.read("rival", "is in use!")
    rival.power_off()
    camera.read("resumed", "Scores resumed")
    return camera.photos


def sheet(photos):
    width, height = 128 * SCALE + MARGIN, 64 * SCALE + MARGIN
    rows = -(-len(photos) // ACROSS)
    image = Image.new("RGB", (ACROSS * width + MARGIN, rows * height + MARGIN), BEZEL)
    for index, photo in enumerate(photos):
        image.paste(photo, (MARGIN + index % ACROSS * width, MARGIN + index // ACROSS * height))
    return image


def main(folder):
    with TemporaryDirectory() as scratch:
        photos = with_news(Path(scratch))
    photos |= alone() | quiz()
    for prefix, bots in (("one", 1), ("few", 4), ("six", 6), ("class", frames.BOARD_SEATS)):
        photos |= together(prefix, bots)
    photos["lobby"] = photos.pop("class-lobby")
    sheet(list(photos.values())).save(folder / "all-screens.png", optimize=True)
    sheet([photos[name] for name in README_SCREENS]).save(folder / "screens.png", optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
