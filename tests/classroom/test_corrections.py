"""What a teacher puts right reaches the console, the air, the podium and the downloads."""

import pytest

from tests.classroom.school import first_week, marks, scores

OTTER, HERON, WREN, VOLE = 1, 2, 3, 4


@pytest.mark.parametrize(
    ("do", "fields", "totals", "out_of"),
    [
        ("right", {"round": 3, "right": [2]}, [2, 3, 2, 1], 3),
        ("right", {"round": 2, "right": [1, 2]}, [3, 2, 2, 1], 3),
        ("right", {"round": 1, "right": []}, [2, 1, 0, 0], 2),
        ("void", {"round": 3, "void": True}, [2, 2, 1, 0], 2),
        ("move", {"pupil": OTTER, "to": VOLE, "game": 1}, [0, 2, 1, 3], 3),
    ],
    ids=["another answer", "both answers", "a vote", "void", "swapped boards"],
)
def test_totals_follow_now_and_next_week(do, fields, totals, out_of):
    lesson = first_week()
    assert not lesson.markbook().send(do, **fields)
    assert list(scores(lesson).values()) == totals
    later = lesson.again()
    assert list(marks(later).values()) == [[str(total)] for total in totals]
    assert later.sheet("marks")[0][-1].endswith(f"(out of {out_of})")
    assert [int(row[2]) for row in later.sheet()[2:-1]] == [
        totals[list(marks(later)).index(row[1])] for row in later.sheet()[2:-1]
    ]


def test_a_correction_can_be_taken_back():
    lesson = first_week()
    before, book = lesson.download(), lesson.markbook()
    for do, field, values in (("void", "void", (True, False)), ("right", "right", ([2], [1]))):
        book.send(do, round=1, **{field: values[0]})
        assert lesson.download() != before
        book.send(do, round=1, **{field: values[1]})
        assert lesson.download() == before


def test_a_renamed_child_keeps_their_marks_and_a_deleted_one_leaves_no_trace():
    lesson = first_week()
    book = lesson.markbook()
    book.send("rename", pupil=HERON, name="Egret", surname="Brook")
    assert b"Otter" in lesson.stored() and not book.send("delete", pupil=OTTER)
    assert scores(lesson) == {"Egret": 2, "Wren": 1, "Vole": 0}
    assert marks(lesson) == {"Egret": ["2"], "Wren": ["1"], "Vole": ["0"]}
    assert not any(trace in lesson.stored() for trace in (b"Otter", b"Avon", b"Heron"))


def test_the_markbook_says_how_the_class_did_on_each_question():
    book = first_week().markbook()
    book.send("show", game=1)
    shown = [
        (r["text"], r["won"], [a["picks"] for a in r["answers"]]) for r in book["game"]["rounds"]
    ]
    assert shown == [("First?", 3, [3, 1]), ("Second?", 2, [2, 2]), ("Third?", 1, [1, 3])]


def test_one_that_cannot_be_made_says_why_and_changes_nothing():
    lesson = first_week()
    book, before = lesson.markbook(), lesson.stored()
    for do, fields, reason in (
        ("right", {"round": 1, "right": [3]}, "no such answer"),
        ("void", {"round": 9, "void": True}, "no such round"),
        ("void", {"round": 1 << 70, "void": True}, "no such round"),
        ("move", {"pupil": OTTER, "to": 9, "game": None}, "no longer in this class"),
        ("move", {"pupil": OTTER, "to": VOLE, "game": 1 << 70}, "no such game"),
        ("rename", {"pupil": OTTER, "name": " ", "surname": ""}, "Give a name"),
        ("delete", {"pupil": 9}, "no longer in this class"),
    ):
        assert reason in book.send(do, **fields)
    assert lesson.stored() == before
