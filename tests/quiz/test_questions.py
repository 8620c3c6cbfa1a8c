"""Files of questions, as teachers save them."""

import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from bittable.quiz.questions import Question, count_questions, read_questions
from bittable.quiz.sample import SAMPLE
from gateway.errors import UserError

HEAD = "Question,A,B,C,D,Right\n"
ASKED = [
    Question("Café, or tea?", ("Café", "Tea", "Both"), 2),
    Question("Again?", ("Yes", "No"), 0),
]


def read(content):
    return read_questions("q.csv", content.encode() if isinstance(content, str) else content)


def workbook(*rows, formats=()):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (HEAD.strip().split(","), *rows):
        sheet.append(row)
    for cell, form in formats:
        sheet[cell].number_format = form
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_the_sample_has_nine_questions_and_a_vote():
    assert [question.right for question in read(SAMPLE)] == [2, 3, 1, 3, 3, 3, 2, 2, 2, 0]
    assert count_questions(read(SAMPLE)) == "10 questions, of which 1 is a vote"


@pytest.mark.parametrize(
    "content",
    [
        HEAD + '"Café, or tea?",Café,Tea,Both,,2\nAgain?,Yes,No,,,\n',
        '"Café, or tea?",Café,Tea,Both,b\nAgain?,Yes,No,vote',
        "Year 7\n\nCafé, or tea?;Café;Tea;Both;TEA\r\nAgain?;Yes;No;;vote\r\n".encode("cp1252"),
        "Café, or tea?\tCafé\tTea\tBoth\t(B)\nAgain?\tYes\tNo\tvote".encode("utf-16"),
        "\ufeffsep=;\nQuiz;;\nNo.;Correct answer;Question;Option 1;Option 2;Option 3;Topic\n"
        "1;2,0;Café, or tea?;Café;Tea;Both;drinks\n;;;;;;\n2;;Again?;Yes;No;;\n3;;;;;;",
        'Question,Answers,,,Answer\n"Café,\nor tea?", Café ,Tea,Both,answer 2\nAgain?,Yes,No',
        workbook(["Café, or tea?", "Café", "Tea", "Both", None, 2], ["Again?", "Yes", "No"]),
    ],
    ids=["headings", "bare", "Excel", "tabs", "more columns", "merged heading", "xlsx"],
)
def test_each_form_gives_the_same_questions(content):
    assert read(content) == ASKED


def test_a_workbooks_numbers_read_as_its_cells_show_them():
    formats = [("B2", "0%"), ("C2", "# ?/?"), ("D2", '"£"0.00'), ("F2", "0%")]
    rows = ["Chance?", 0.5, 0.25, 1.5, 0.1 + 0.2, 0.5], ["So?", True, False, None, None, False]
    first, second = read(workbook(*rows, formats=formats))
    assert (first.answers, first.right) == (("50%", "1/4", "£1.50", "0.3"), 1)
    assert (second.answers, second.right) == (("True", "False"), 2)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Vowel?,B,A,,,A", 'write "answer A" for "B", or "answer B" for "A"'),
        ("Sky is blue?,True,False,A", '"A" is among the answers.*under the heading Right'),
        ("x?,Red,Blue,Green,2", '"2" is among the answers'),
        ("x?,Red,Blue,red,,", '"red" is among the answers'),
        ("x?,Red,Blue,vote", '"vote" is among the answers'),
        ("x?,Red,Blue,B,colours", '"B" is among the answers'),
        ("7,Red,Blue,,,A", 'the question is only "7"'),
        ("Sum?,2,4,,,C", '"C" is not one answer'),
        ("Sum?,2,,,,A", "needs 2 to 4 answers, and this has 1"),
        ("Sum?,2,,6,,A", "answer 2 is empty"),
        ("Sum?,2,2,,,A", 'two answers are "2"'),
        (",2,4,,,A", "the question is missing"),
        ("Well, sum?,2,4,6,8,A", "more cells than there are headings"),
        ("?" * 201 + ",2,4,,,A", "at most 200 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_a_bad_row_is_named(row, fault):
    with pytest.raises(UserError, match=f"^q.csv, row 4: .*{fault}"):
        read(f"{HEAD}Good?,Yes,No,,,A\n\n{row}\n")


@pytest.mark.parametrize(
    ("content", "answers", "right"),
    [
        ("1,So?,Paris,Rome,A", "Paris Rome", 1),
        ("So?,Cat,Dog,None,vote", "Cat Dog None", 0),
        ("So?,Cat,None,None", "Cat None", 2),
        ("Question,Question text,A,B,Answer\n1,So?,x,y,B", "x y", 2),
        ("Question,A,B,C,D,Answer\nSo?,2,4,6,8,4", "2 4 6 8", 2),
        ("No.,Question,A,B,C\n1,So?,Cat,Dog,None", "Cat Dog None", 0),
        (HEAD + "So?,1,2,3,4,", "1 2 3 4", 0),
        (HEAD + "So?,Red,Blue,A,,vote", "Red Blue A", 0),
        ("Question,Answer\nSo?,FALSE", "True False", 2),
    ],
)
def test_a_row_that_could_be_misread_is_read_rightly(content, answers, right):
    assert read(content) == [Question("So?", tuple(answers.split()), right)]


@pytest.mark.parametrize(
    ("form", "value", "shown"),
    [
        ("0%", 0.5, "50%"),
        ('0" cm"', 2, "2 cm"),
        ('0" %"', 5, "5 %"),
        (r"0.0\ \k\g", 5, "5.0 kg"),
        ('General"°"', 2.5, "2.5°"),
        ("[$€-407]#,##0.00", 1000, "€1,000.00"),
        ('_-"£"* #,##0_-;-"£"* #,##0_-', 7, "£7"),
    ],
)
def test_a_plain_number_marks_the_answer_that_shows_it_with_a_unit(form, value, shown):
    (question,) = read(workbook(["So?", value, 99, None, None, value], formats=[("B2", form)]))
    assert (question.answers, question.right) == ((shown, "99"), 1)


def bomb():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(5 << 20))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "no questions"),
        (HEAD, "no questions"),
        (HEAD + "So?,Yes,No,,,A\n" * 201, "over 200 questions"),
        (HEAD + "So?,Yes\n" * 7, "row 6: .*\nand 2 more"),
        (b"x" * (1 << 20) + b"x", "over 1 MB"),
        (b"\xd0\xcf\x11\xe0\0\0", "not CSV or .xlsx"),
        (workbook()[:-40], "not CSV or .xlsx"),
        (bomb(), "unpacks to over 4 MB"),
        ("Question,Ans,A,B,C\nSo?,A,x,y,z", 'row 1, "Ans" is not a known heading'),
        ("Question,,A,B\nSo?,A,x,y", "row 2: a cell has no heading"),
        ("Favourite pet?,Cat,Dog,None", 'row 1: "None" may be an answer'),
        ("1,Name the capital,Paris,Rome,A", 'row 1: the question is only "1"'),
        ("Maps,Capital?,Paris,Rome,A", "row 1: the question seems to be in the second cell"),
        ("Question,Text,A,B,Right\n1,So?,x,y,A", 'row 2: the question is only "1"'),
        ("Question,Question text,A,B,Right\nMaps,So?,x,y,A", "only one column with Question"),
        ("Question,Option 1,Option 2,Right\nSum?,2,4,2", "row 2: .* could mean two"),
        ("Q,A,B,C,Answer\nSo,x,y,z,A", "row 1 looks like headings.*Question, then A"),
        ("Frage;Antwort 1;Antwort 2;Richtig\nSo;x;y;1", "row 1 looks like headings"),
        ("Pregunta,Una,Otra,Buena\n¿Sí?,x,y,1", "row 1 looks like headings"),
        ("Question,Answer\nCapital?,Paris", "row 2: with no columns of answers"),
        ("Question,A,B,Mark\nSo?,Yes,No,A", "head the column of right answers"),
        (
            workbook(["Half?", datetime.date(2026, 2, 1), "x"], formats=[("B2", "d-mmm")]),
            "row 2: a cell has become a date",
        ),
    ],
    ids=lambda value: "" if len(value) > 40 else None,
)
def test_a_bad_file_is_refused_with_the_cause(content, fault):
    with pytest.raises(UserError, match=fault):
        read(content)
