"""Takes the manual's pictures again: python -m tests.web.screenshots docs/images"""

import io
import json
import re
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from random import Random

from paho.mqtt import publish
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from bittable.classroom.class_file import ClassFile
from bittable.classroom.marks import GameFacts, Played, RoundFacts
from bittable.classroom.school_class import SchoolClass
from bittable.sheets.quiz.files import read_questions
from bittable.sheets.quiz.sample import SAMPLE
from gateway.view.table import watch
from tests import needs
from tests.app.conftest import make_app
from tests.gateway.brokers import LOOPBACK, Mosquitto
from tests.web.lesson import WEEK_MS
from tests.web.servers import EVENING, Server, run, simulate, write_log

LAPTOP, PROJECTOR, PHONE = (1440, 810), (1280, 720), (360, 740)
ANIMATION, ANIMATION_STEP_MS = (960, 540), 200
NAMES = """Otter Heron Badger Wren Fox Puffin Hare Robin Stoat Kestrel Mole Swift Newt Curlew Vole
Finch Seal Raven Toad Lark Deer Owl Bat Gannet Shrew Tern Adder Jay Marten Rook Crab Dipper"""


def open_page(browser, url, size):
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.goto(url)
    return page


def picture(page, awaited=".place"):
    expect(page.locator(awaited).first).to_be_visible()
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def save(image, path):
    palette = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=6)
    image.quantize(palette=palette).save(path, optimize=True)  # only this form dithers


def side_by_side(images, gap=24):
    width, height = images[0].size
    sheet = Image.new("RGB", ((width + gap) * len(images) - gap, height), "#31434e")
    for index, image in enumerate(images):
        sheet.paste(image, ((width + gap) * index, 0))
    return sheet


def publish_until(port, site, heard, wanted):
    """The events up to the first state that is wanted, and that state."""
    root, messages = f"bittable/v1/{site}/table/{heard[0].table}", []
    for frame, view, events in watch(heard):
        messages += [(f"{root}/event", json.dumps(event), 1) for event in events]
        if events and wanted(state := view.state(frame.ms)):
            break
    publish.multiple(
        [*messages[-40:], (f"{root}/state", json.dumps(state), 1, True)], LOOPBACK, port
    )


def finished(state):
    return sum(seat["state"] not in ("playing", "waiting") for seat in state["seats"])


def settled(state):
    return all(seat["result"] for seat in state["seats"])


def shoot_play(browser, folder, out):
    with Server(folder, "play", "--no-open", "--loss", 0.35) as server:
        page = open_page(browser, server.url, LAPTOP)
        expect(page.locator(".place")).to_have_count(3, timeout=30_000)
        page.keyboard.press("w")
        expect(page.locator("#hint")).to_contain_text("You have")
        page.wait_for_timeout(500)
        if int(re.search(r"\d+", page.locator("#hint").inner_text())[0]) < 15:
            page.keyboard.press("a")
        page.wait_for_timeout(2500)
        save(picture(page), out / "play.png")
        page.get_by_text("Open on a phone").click()
        seat = open_page(browser, page.locator("#invite-link").inner_text(), PHONE)
        return picture(seat, ".card")


def shoot_round(browser, folder, out):
    """One hand at the virtual table, from the deal to the results, as an animated GIF."""
    with Server(folder, "play", "--no-open", "--seed", 3, "--state", "round.json") as server:
        page = open_page(browser, server.url, LAPTOP)
        expect(page.locator(".place")).to_have_count(3, timeout=30_000)
        pictures, times = [], []

        def record(seconds):
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                times.append(time.monotonic())
                pictures.append(page.screenshot())
                page.wait_for_timeout(ANIMATION_STEP_MS)

        record(0.5)
        page.keyboard.press("w")
        record(2)
        while found := re.search(r"You have (\d+)", page.locator("#hint").inner_text()):
            page.keyboard.press("a" if int(found[1]) < 15 else "b")
            record(1.5)
        for _ in range(100):
            if page.locator('.felt[data-phase="results"]').count():
                break
            record(0.3)
        record(1)
    frames = [Image.open(io.BytesIO(each)).resize(ANIMATION, Image.LANCZOS) for each in pictures]
    palette = side_by_side([frames[0], frames[-1]]).quantize(
        128, Image.Quantize.MAXCOVERAGE, kmeans=4
    )
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    lengths = [round(1000 * (after - before)) for before, after in pairwise(times)]
    first.save(
        out / "round.gif", save_all=True, append_images=rest, duration=[*lengths, 3000], loop=0
    )


def shoot_console(browser, folder, out, names):
    options = "--bots", 27, "--names", names, "--state", "Year 7.bittable"
    with Server(folder, "play", "--no-open", *options) as server:
        console = open_page(browser, f"{server.url}/console", PROJECTOR)
        expect(console.locator("#players li")).to_have_count(28, timeout=30_000)
        console.get_by_role("button", name="Start", exact=True).click()
        console.wait_for_timeout(3000)
        console.get_by_role("button", name="End the round").click()
        expect(console.locator("#status")).to_contain_text("Round 2", timeout=30_000)
        console.wait_for_timeout(2500)
        save(picture(console, "#players li"), out / "console.png")


def shoot_preview(browser, folder, out):
    (folder / "loops.csv").write_text(
        "Question,A,B,C,Right\n"
        '"How often is Vole printed?\nfor i in range(3):\n    print(1)\nprint(""Vole"")",'
        "Once,Three times,Never,A\n"
        "One loop of two is a while loop. What part is that?,2-Jan,3-Jan,,A\n"
        "Which word starts a function?,,,,def\n"
    )
    with Server(folder, "play", "--no-open", "--state", "preview.bittable") as server:
        page = open_page(browser, f"{server.url}/console", PROJECTOR)
        expect(page.locator("#quiz")).to_be_visible()
        page.locator("#questions-file").set_input_files(folder / "loops.csv")
        save(picture(page, "#preview-rows li"), out / "preview.png")


def shoot_markbook(browser, folder, out):
    """Six weekly quizzes of the sample, with made-up picks and absences."""
    opened, random = SchoolClass(ClassFile.new("Year 7"), lambda: 0), Random(1)
    for seat, name in enumerate(NAMES.split(), 1):
        opened.register.give(f"{seat:016x}", opened.register.add(name))
    for week in range(6):
        game, now = GameFacts("quiz", f"Radio {week + 1}", 1, {}), EVENING + week * WEEK_MS
        present, opened.marks.game = [seat for seat in range(1, 33) if random.random() > 0.08], None
        for number, question in enumerate(read_questions("", SAMPLE, print), 1):
            right, results = sum(question.right), []
            for seat in present:
                knows = right and random.random() < 0.3 + week / 15
                pick = right if knows else random.randint(1, len(question.answers))
                won = pick == right
                results.append(Played(seat, f"{seat:016x}", now, pick, won, int(won), {}))
            facts = RoundFacts(week, number, question.text, question.answers, question.right)
            opened.marks.record(game, facts, results)
    (folder / "term.bittable").write_bytes(opened.file.to_bytes())
    with Server(folder, "play", "--no-open", "--state", "term.bittable") as server:
        page = open_page(browser, f"{server.url}/markbook", PROJECTOR)
        page.locator("#followed").select_option(label="Heron")
        save(picture(page, "#rounds li"), out / "markbook.png")


def shoot_spectators(browser, folder, out, names):
    scenes = {
        "watch-blackjack": (("blackjack", 4, 14), lambda s: s["round"] == 13 and settled(s)),
        "watch-bulls": (("bulls", 8, 3), lambda s: s["round"] == 3 and finished(s) >= 3),
        "watch-32": (("blackjack", 32, 10), lambda s: s["round"] == 10 and finished(s) >= 20),
    }
    phones = []
    with (
        Mosquitto(folder) as broker,
        Server(folder, "watch", "--mqtt", broker.url, "--names", names) as server,
    ):
        for table, (name, (play, wanted)) in enumerate(scenes.items(), 1):
            heard = simulate(*play, table=table)
            page = open_page(browser, f"{server.url}/#/local/{table}", PROJECTOR)
            publish_until(broker.port, "local", heard, wanted)
            save(picture(page), out / f"{name}.png")
            phones.append(picture(open_page(browser, page.url, PHONE)))
    return phones[:2]


def shoot_replay(browser, folder, out, names):
    log = write_log(folder / "evening.jsonl", simulate("blackjack", 8, 12, seed=5))
    run(folder, "replay", log, "--html", "evening.html", "--names", names).check_returncode()
    page = open_page(browser, (folder / "evening.html").as_uri(), PROJECTOR)
    page.locator('.place[data-seat="3"]').click()
    page.locator("#hands").get_by_role("button", name="Round 3:").click()
    save(picture(page), out / "replay.png")


def shoot_app(browser, folder, out):
    save(
        picture(open_page(browser, make_app(folder).as_uri(), PROJECTOR), ".door"), out / "app.png"
    )


def shoot_report(browser, folder, out):
    """Of the log that `shoot_replay` wrote."""
    run(folder, "lab", "report", "evening.jsonl", "--names", "names.txt").check_returncode()
    page = open_page(browser, (folder / "report.html").as_uri(), (1000, 1260))
    save(picture(page, "svg"), out / "lab-report.png")


def main(out):
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        names = folder / "names.txt"
        names.write_text("\n".join(f"{at}. {name}" for at, name in enumerate(NAMES.split(), 1)))
        browser = playwright.chromium.launch(executable_path=needs.program("chromium"))
        shoot_round(browser, folder, out)
        seat = shoot_play(browser, folder, out)
        phones = shoot_spectators(browser, folder, out, names)
        save(side_by_side([seat, *phones]), out / "phones.png")
        shoot_replay(browser, folder, out, names)
        shoot_report(browser, folder, out)
        shoot_console(browser, folder, out, names)
        shoot_preview(browser, folder, out)
        shoot_markbook(browser, folder, out)
        shoot_app(browser, folder, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
