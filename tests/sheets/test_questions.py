"""Files of questions, as teachers save them."""

import base64
import datetime
import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook
from PIL import Image

from bittable.sheets.quiz.files import quiz_file, read_questions
from bittable.sheets.quiz.question import Question, count_questions
from bittable.sheets.quiz.sample import SAMPLE
from gateway.errors import UserError

FILES = Path(__file__).with_name("files")
HEAD = "Question,A,B,C,D,Right\n"
ASKED = [
    Question("Café, or tea?", ("Café", "Tea", "Both"), (2,)),
    Question("Again?", ("Yes", "No"), ()),
]


def read(content, notes=None):
    data = content.encode() if isinstance(content, str) else content
    return read_questions("q.csv", data, [].append if notes is None else notes.append)


def spelt(question):
    """Its answers, with a star on each that is right."""
    return "|".join(a + "*" * (at in question.right) for at, a in enumerate(question.answers, 1))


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


def noise(kind):
    Image.effect_noise((400, 400), 90).save(data := io.BytesIO(), kind)
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_picture_that_a_spreadsheet_cut_short_is_asked_for_again(kind):
    picture, notes = noise(kind), []
    rows = (f'So?,x,y,A,"{each}"\n' for each in (picture, picture[:32_767]))
    questions = read("Question,A,B,Right,Picture\n" + "".join(rows), notes)
    assert [each.picture for each in questions] == [picture, ""]
    assert len(notes) == 1 and "row 3: its picture was cut short" in notes[0]


def test_the_sample_has_nine_questions_and_a_vote():
    assert [sum(question.right) for question in read(SAMPLE)] == [2, 3, 1, 3, 3, 3, 2, 2, 2, 0]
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
        'Question,Answers,,,Answer\n"Café, or tea?\n", Café ,Tea,Both,answer 2\nAgain?,Yes,No',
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
    assert (first.answers, first.right) == (("50%", "1/4", "£1.50", "0.3"), (1,))
    assert (second.answers, second.right) == (("True", "False"), (2,))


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
        ('"So?,x,y,,,A\nIs 12" long?,x,y,,,B', "joins rows 4 to 5"),
        ('"So?,x,y,,,A', "row 4 is never closed"),
        ("Well, sum?,2,4,6,8,A", "more cells than there are headings"),
    ],
    ids=lambda text: text[:16],
)
def test_a_row_that_could_be_read_two_ways_is_refused(row, fault):
    with pytest.raises(UserError, match=f"^q.csv, row 4: .*{fault}"):
        read(f"{HEAD}Good?,Yes,No,,,A\n\n{row}\n")


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Sum?,2,4,,,C", '"C" is not one answer'),
        ("Sum?,2,,,,A", "needs 2 to 4 answers, and this has 1"),
        ("Sum?,2,,6,,A", "answer 2 is empty"),
        ("Sum?,2,2,,,A", 'two answers are "2"'),
        (",2,4,,,A", "the question is missing"),
        ("Capital?,,,,,Paris", "its answer is typed"),
        ("?" * 1001 + ",2,4,,,A", "at most 1,000 characters"),
    ],
    ids=lambda text: text[:16],
)
def test_an_unusable_row_costs_only_itself(row, fault):
    assert len(read(f"{HEAD}Good?,Yes,No,,,A\n\n{row}\n", notes := [])) == 1
    assert len(notes) == 1 and notes[0].startswith("q.csv, row 4 is left out") and fault in notes[0]


@pytest.mark.parametrize(
    ("file", "answers", "note"),
    [
        ("aiken.txt", ["Otter|Heron*|Vole", "Snail*|Hare"], ""),
        ("blooket-no-headings.csv", ["Heron*|Otter|Vole|Newt", "Hare|Snail*|Wren|Stoat"], ""),
        ("code-indents.csv", ["if hungry:\n    feed(otter)*|if hungry:\nfeed(otter)"], ""),
        ("entities.csv", ["Its home*|Its tail"], "row 2: its HTML codes"),
        ("fraction-as-date.csv", ["2-Jan*|3-Jan|4-Jan"], "turned into a date"),
        ("fraction-formats.xlsx", ["2/8|4/8*|6/8", "3/2*|5/2|2/3"], ""),
        ("gift.txt", ["Otter|Heron*|Vole", "True*|False"], ""),
        ("gimkit.csv", ["Heron*|Otter|Vole|Newt", "Snail*|Hare"], ""),
        ("greek-code-page.csv", ["Βίδρα|Ερωδιός*"], "Windows-1253"),
        ("kahoot-two-right.xlsx", ["Otter|Heron*|Vole|Newt", "Wren*|Stoat|Heron*|Mole"], ""),
        ("long-question.csv", ["Otter*|Heron"], ""),
        ("markdown-fence.csv", ["Otter|Heron*"], ""),
        ("moodle-csv.csv", ["Otter|Heron*|Vole|Newt"], ""),
        ("one-typed-answer.csv", ["Otter|Heron*|Vole|Newt"], "row 3 is left out"),
        ("opt1.csv", ["Otter|Heron*|Vole"], ""),
        ("portuguese.csv", ["Lontra|Garça*|Toupeira"], ""),
        ("socrative.xlsx", ["Otter|Heron*|Vole"], ""),
        ("superscript.xlsx", ["6|8*|23", "10²|10³*|10⁴"], ""),
        ("wayground-blank-and-picture.csv", ["Otter|Heron*|Vole|Newt"], "row 2: it needs a pic"),
        ("wayground-help-row.csv", ["Otter|Heron*|Vole|Newt"], "row 2 is left out"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_as_teachers_have_it(file, answers, note):
    assert [*map(spelt, read((FILES / f"q-{file}").read_bytes(), notes := []))] == answers
    assert note in notes[0] if note else not notes


@pytest.mark.parametrize(
    ("content", "answers"),
    [
        ("Question,Option 1,Option 2,Time limit,Correct answer(s)\nSum?,2,4,20,2", "2|4*"),
        (
            "Question,Option 1,Option 2,Option 3,Time in seconds,Correct\nSo?,x,y,z,20,1.3",
            "x*|y|z*",
        ),
        ("question,opt1,opt2,answer_index\nSo?,x,y,0", "x*|y"),
        ("question,opt1,opt2,answer_index\nSo?,x,y,2", "x|y*"),
        (HEAD + "So?,x,y,z,,A and C", "x*|y|z*"),
        (HEAD + "So?,x,y,z,,y; z", "x|y*|z*"),
        (HEAD + 'So?,"1,2","2,1",,,"2,1"', "1,2|2,1*"),
        (HEAD + "So?,,,,,T", "True*|False"),
        (HEAD + "Which is <p>?,&lt;p&gt;,&amp;,,,A", "&lt;p&gt;*|&amp;"),
        (HEAD + "Which costs more?,£1,£2,,,B", "£1|£2*"),
        ("| Question | A | B | Right |\n|---|---|---|---|\n| So? | x | y | B |", "x|y*"),
        ("Question,Type,A,B,Right\nSo?,Poll,x,y,A", "x|y"),
        ("So, what?\nx = 1\nA. One, two\nB. Three\nANSWER: B", "One, two|Three*"),
        ("So? {\n=1 \\= 1 #Yes\n~%50%half\n~\\{\\}\n}", "1 = 1*|half|{}"),
        ("[html]<p>So?</p>{~%50%a ~%50%b ~%-100%c &amp; d}", "a*|b*|c & d"),
    ],
    ids=lambda text: text[-24:],
)
def test_each_kind_of_mark(content, answers):
    assert [*map(spelt, read(content))] == [answers]


def test_a_program_keeps_its_lines_and_a_saved_quiz_reads_as_it_was():
    (program,) = read((FILES / "q-code-lines.csv").read_bytes())
    assert program.text.splitlines()[1:3] == ["for i in range(3):", "    print('Otter')"]
    picture = noise("png")
    questions = [program, *ASKED, Question("=1+1?", ("-2", "2", "B", "1"), (2, 3), 45, picture)]
    assert read(text := quiz_file(questions)) == questions and "\n'=1+1?,'-2" in text


def test_a_long_bank_is_read_to_its_end_and_styled_empty_rows_are_not_questions():
    rows = [["So?", "x", "y", None, None, "B"]]
    styled = [(f"A{row}", "0.0") for row in range(2600, 32_600)]
    assert len(read(workbook(*rows, *[[]] * 2498, *rows, formats=styled))) == 2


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
    assert read(content) == [Question("So?", tuple(answers.split()), (right,) * bool(right))]


@pytest.mark.parametrize(
    ("form", "value", "shown"),
    [
        ("0%", 0.5, "50%"),
        ("0000", 101, "0101"),
        ("0.0E+00", 1500, "1.5E+03"),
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
    assert (question.answers, question.right) == ((shown, "99"), (1,))


def test_a_date_is_read_with_a_note():
    data = workbook(["Half?", datetime.date(2026, 2, 1), "x"], formats=[("B2", "d-mmm")])
    assert read(data, notes := [])[0].answers[0] == "1 February" and "such as 1/2" in notes[0]


def test_the_answers_headings_may_be_a_row_below_the_others():
    (question,) = read(
        "2. Question Type:,3. Question:,4. Enter answers,,,5. Correct answer,,6. Explanation\n"
        ",,Answer A:,Answer B:,Answer C:\nMultiple choice,Birds?,Otter,Heron,Wren,B,C"
    )
    assert spelt(question) == "Otter|Heron*|Wren*"


def test_gift_keeps_powers_as_a_workbook_does():
    (question,) = read("[html]<p>2<sup><b>3</b></sup> of H<sub>2</sub>O?</p>{=x<sup>y</sup> ~6}")
    assert (question.text, spelt(question)) == ("2³ of H₂O?", "x^(y)*|6")


def bomb():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(9 << 20))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "no questions"),
        (HEAD, "no questions"),
        (HEAD + "So?,Yes,No,,,A\n" * 5001, "over 5,000 questions"),
        (HEAD + "So?,Yes\n" * 7, "row 6: .*\nand 2 more"),
        (b"x" * (10 << 20) + b"x", "over 10 MB"),
        (b"," * (3 << 20), "line 1 has over 1,000,000 characters"),
        (HEAD + "x\n" * 10_000, "over 10,000 rows"),
        ((FILES / "q-index-from-0.csv").read_bytes(), "count from 0 or from 1"),
        (HEAD + "So?,x,y,,,0\nAnd?,x,y,,,1", "count from 0 or from 1"),
        (workbook(["So?", "x", "y", None, None, "=1+1"]), "cell F2 is a formula with no saved"),
        (b"\xd0\xcf\x11\xe0\0\0", "not CSV, text or .xlsx"),
        (workbook()[:-40], "is damaged"),
        (bomb(), "unpacks to over 8 MB"),
        ("Question,Good,A,B,C\nSo?,A,x,y,z", 'row 1, "Good" is not a known heading'),
        ("Question,,A,B\nSo?,A,x,y", "row 2: a cell has no heading"),
        ("Favourite pet?,Cat,Dog,None", 'row 1: "None" may be an answer'),
        ("1,Name the capital,Paris,Rome,A", 'row 1: the question is only "1"'),
        ("Maps,Capital?,Paris,Rome,A", "row 1: the question seems to be in the second cell"),
        ("Question,Text,A,B,Right\n1,So?,x,y,A", 'row 2: the question is only "1"'),
        ("Question,Question text,A,B,Right\nMaps,So?,x,y,A", "only one column with Question"),
        ("Question,Option 1,Option 2,Right\nSum?,2,4,2", "row 2: .* could mean two"),
        ("Q,A,B,C,Answer\nSo,x,y,z,A", "row 1 looks like headings.*Question, then A"),
        ("Kysymys;Vastaus 1;Vastaus 2;Oikein\nSo;x;y;1", "row 1 looks like headings"),
        ("Pregunta,Una,Otra,Buena\n¿Sí?,x,y,1", "row 1 looks like headings"),
        ("Question,Answer\nCapital?,Paris", "row 2: its answer is typed"),
        ("Question,A,B,Mark\nSo?,Yes,No,A", "head the column of right answers"),
    ],
    ids=lambda value: "" if len(value) > 40 else None,
)
def test_a_bad_file_is_refused_with_the_cause(content, fault):
    with pytest.raises(UserError, match=fault):
        read(content)
