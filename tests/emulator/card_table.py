"""A dealer on the firmware, with an SD card."""

from protocol import frames
from tests.boardrig import SdCard
from tests.emulator.tables import DEFAULTS, FirmwareRoom
from tests.oled import shows


class CardRoom(FirmwareRoom):
    def __init__(self, image, settings=DEFAULTS, cycles_per_instruction=1, **card):
        super().__init__(seed=4, cycles_per_instruction=cycles_per_instruction)
        self.dealer = self.flash("dealer", settings)
        self.card = SdCard(image.path, clock=lambda: self.ms, **card)
        self.dealer.attach_spi(self.card, select="P16")
        self.wait_for_phase(frames.PHASE_LOBBY)

    def wait_to_read(self, *texts):
        self.run_until(lambda: all(shows(self.dealer.oled, text) for text in texts), 15_000)

    def wait_for_writes(self, count):
        self.run_until(lambda: len(self.card.written) >= count, 15_000)
