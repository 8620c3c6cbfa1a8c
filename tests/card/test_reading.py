"""What the dealer makes of a card at start."""

import pytest

from dealer_node.display.card_art import BUILT_IN_PICTURES
from games.house import DEFAULT_BETS
from tests.card.bench import Bench
from tests.card.images import LAYOUTS, CardImage
from tests.card.samples import (
    BETS,
    CONFIG,
    PICTURES,
    STICK_TOTAL,
    original_files,
    pages,
    sample_files,
)

NO_LOG = "hands.csv: missing; not saving"


def uses_the_sample(table):
    return (table.bets, table.stick_total, table.pictures) == (BETS, STICK_TOTAL, PICTURES)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_read_and_filled(make_image, layout):
    image = make_image(sample_files(), **LAYOUTS[layout])
    if "fragmented" in layout:
        assert image.mtools("mshowfat", "::im01").count(b"<") > 2
        assert image.mtools("mshowfat", "::im01/*.txt", "::im01/*.csv").count(b"<") > 40
    bench = Bench(image)
    table = bench.start()
    assert uses_the_sample(table)
    assert (table.card_status, table.notices) == ("Card ready", [])
    for _ in range(3):
        bench.play(32)
    assert [(row["round"], row["seat"]) for row in image.rows()] == [
        (str(number), str(seat)) for number in (1, 2, 3) for seat in range(1, 33)
    ]
    assert image.read("im01/config.txt") == CONFIG


@pytest.mark.parametrize(
    "card",
    [
        {"high_capacity": False},
        {"version": 1},
        {"checks_every_crc": True},
        {"start_ms": 2000},
        {"read_ms": 100},
    ],
    ids=str,
)
def test_every_kind_of_card_works_in_short_steps(image, card):
    bench = Bench(image, **card)
    assert uses_the_sample(bench.start())
    bench.play(1)
    assert len(image.rows()) == 1
    assert bench.longest_step_ms < 12


@pytest.mark.parametrize("folder", ["im01/", "IM01/", ""])
def test_a_card_of_the_original_project_is_read_and_left_as_it_is(make_image, folder):
    bench = Bench(make_image(original_files(folder)))
    table = bench.start()
    assert uses_the_sample(table)
    assert (table.card_status, table.notices, table.card) == ("Card has no log", [NO_LOG], None)
    assert not bench.card.written


def test_each_file_comes_from_im01_or_else_the_root_or_else_is_built_in(make_image):
    files = {"im01/face0.txt": b"1" * 484, "face0.txt": b"junk", "SUIT3.TXT": b"0" * 484}
    table = Bench(make_image(files | {"CONFIG.TXT": CONFIG.decode().encode("utf-16")})).start()
    assert (table.bets, table.notices) == (BETS, [NO_LOG])
    first, last = pages(0, b"1" * 484), pages(16, b"0" * 484)
    assert table.pictures == first + BUILT_IN_PICTURES[66:-66] + last


@pytest.mark.parametrize(
    ("name", "data", "notice"),
    [
        ("config.txt", CONFIG[2:], "config.txt: 40 digits, not 42"),
        ("config.txt", b"1E+41\r\n", "config.txt: rounded, as in 1E+41"),
        ("config.txt", b"", "config.txt: 0 digits, not 42"),
        ("config.txt", CONFIG + b" " * 5000, "config.txt: too big"),
        ("config.txt.txt", CONFIG, "config.txt: misnamed (.txt.txt?)"),
        ("config.rtf", CONFIG, "config.txt: misnamed (.txt.txt?)"),
        ("config.txt/inside.txt", CONFIG, "config.txt: misnamed (.txt.txt?)"),
        ("face1.txt.txt", b"1" * 484, "face1.txt: misnamed (.txt.txt?)"),
        ("face12.txt.txt", b"1" * 484, "face12.txt: misnamed (.txt.txt?)"),
        ("suit2.txt", b"1" * 400, "suit2.txt: 400 pixels, not 484"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_wrong_file_is_named_and_the_built_in_value_stays(make_image, name, data, notice):
    table = Bench(make_image({f"im01/{name}": data})).start()
    assert sorted(table.notices) == sorted([notice, NO_LOG])
    assert (table.bets, table.stick_total, table.pictures) == (DEFAULT_BETS, 17, BUILT_IN_PICTURES)


def test_many_faults_do_not_pile_up(make_image):
    table = Bench(make_image(dict.fromkeys(original_files(), b"??"))).start()
    assert len(table.notices) == 6
    assert table.notices[0].startswith("config.txt")


@pytest.mark.parametrize("line", [b"\xff", b"\x00"])
def test_an_empty_socket_is_given_up_on_at_once(line):
    bench = Bench(None, empty_socket=line)
    table = bench.start()
    assert (table.card_status, table.notices, table.card) == ("No SD card", [], None)
    assert bench.ms < 20


def test_a_card_that_never_starts_is_given_up_on(image):
    bench = Bench(image, start_ms=1e9)
    assert bench.start().notices == ["Card does not start"]
    assert bench.ms < 3000


@pytest.mark.parametrize("partitioned", [False, True])
def test_exfat_is_named(make_image, partitioned):
    image = make_image({}, partitioned=partitioned)
    boot = b"\xeb\x76\x90EXFAT   ".ljust(120, b"\0").ljust(510, b"\xf4") + b"\x55\xaa"
    image.patch(partitioned << 20, boot)
    table = Bench(image).start()
    assert table.card_status == "Card not usable"
    assert table.notices == ["Card is exFAT. Format it as FAT32"]


def test_fat12_and_a_blank_card_are_refused(make_image):
    image = make_image(sample_files(), fat=12)
    assert Bench(image).start().notices == ["Card is not FAT16/32. Format it as FAT32"]
    image.patch(0, bytes(512))
    assert Bench(image).start().notices == ["Card is not FAT16/32. Format it as FAT32"]


@pytest.mark.parametrize("link", ["itself", 0, 0xFFF7])
def test_a_broken_directory_chain_ends_the_search(make_image, link):
    image = make_image({f"im01/{n}.bin": b"" for n in range(20)}, cluster_sectors=1)
    cluster = int(image.mtools("mshowfat", "::im01").split(b"<")[1].split(b">")[0].split(b"-")[0])
    fat_at = int.from_bytes(image.path.read_bytes()[14:16], "little") * 512
    image.patch(fat_at + 2 * cluster, (cluster if link == "itself" else link).to_bytes(2, "little"))
    assert Bench(image).start().notices == [NO_LOG]


def test_a_card_pulled_out_at_any_point_of_start_up_is_never_written_to(image):
    for transfers in range(30, 700, 23):
        bench = Bench(image)
        countdown = iter(range(transfers))
        bench.on_transfer = lambda: next(countdown, None) is None and bench.card.pull_out()  # noqa: B023
        table = bench.start()
        assert (table.card_status, table.card) == ("Card not usable", None)


def test_a_test_card_is_the_same_at_any_time_and_place(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    image = CardImage(tmp_path / "card.img", {"im01/config.txt": b"1"})
    assert b"2023-11-14  22:13" in image.mtools("mdir", "::im01/config.txt")
