"""The messages for the console, and for the projector, which gets the same but has no controls."""

import base64
from functools import lru_cache
from typing import Any

from bittable.classroom import downloads
from bittable.classroom.laptop_dealer import PLAIN_COMMANDS, LaptopDealer
from bittable.classroom.quizmaster import title_of
from bittable.games import hosted_game
from bittable.pages.play import preview
from bittable.pages.play.clients import PlayClient
from bittable.pages.qr import qr_svg
from bittable.pages.viewer import encode
from bittable.sheets.quiz.files import quiz_file, read_questions
from bittable.sheets.quiz.question import Question
from bittable.sheets.quiz.sample import SAMPLE, SAMPLE_NAME
from dealer_node.games.quiz import QUIZ_GAME
from dealer_node.reports import SeatReport
from gateway.errors import UserError
from gateway.words import Json


class ProjectorClient(PlayClient):
    def refresh(self, everything: bool) -> None:
        if not everything:
            return
        pages, joining = self.pages, self.session.joining
        link = f"{pages.address}/join"
        self.update(
            "joining",
            open=joining.is_open and bool(pages.address),
            shared=pages.is_shared,
            address=link.removeprefix("http://"),
            code=joining.code,
            qr=_qr_url(f"{link}?code={joining.code}"),
        )
        self.update("trouble", text=pages.bridge_news)


class ConsoleClient(ProjectorClient):
    most_incoming_bytes = preview.MOST_MESSAGE_BYTES
    _calls_roll = False

    def __exit__(self, *_: object) -> None:
        self._set_roll_call(False)
        super().__exit__()

    def refresh(self, everything: bool) -> None:
        super().refresh(everything)
        if not everything:
            return
        session = self.session
        self.update(
            "console",
            table=session.options.number,
            dealer=session.dealer and session.dealer.describe(),
            heard=session.last_table_frame is not None,
            seats=[self._describe(seat) for seat in session.seats],
            removed=[
                {"board": board, "name": session.roster.name_at(board)}
                for board in sorted(session.dealer.removed if session.dealer else ())
            ],
            waiting=session.players.waiting(),
            boards_waiting=self._boards_waiting(),
            has_bets=any(hosted_game(game).has_bets for game in session.games),
            quiz=session.quiz.describe() if QUIZ_GAME.name in session.games else None,
            full=session.table.full,
            not_back=session.players.not_back(),
            saving_trouble=self.pages.saving_trouble,
            bot_mistakes=[s.mistake for s in session.table.strategies().values() if s.mistake],
        )
        self._show_class()
        if self._calls_roll:
            session.roll_call.is_open = True  # another console may have closed it
            if session.roll_call.is_complete:
                self.pages.is_class_in_doubt = session.players.are_boards_in_doubt = False
            self.update("roll_call", **session.roll_call.describe())

    def receive_command(self, command: Any) -> None:
        session = self.session
        match command:
            case {"do": str(name)} if name in PLAIN_COMMANDS:
                self._dealer().command(name)
            case {"do": "choose", "game": str(game)}:
                self._dealer().choose(game)
            case {"do": "settings", "settings": dict(changes)}:
                self._dealer().change_settings(changes)
            case {"do": "joining", "open": bool(is_open)}:
                session.joining.is_open = is_open
            case {"do": "rename", "board": str(board), "name": str(name)}:
                session.players.name_board(self._seated(board), name)
            case {"do": "remove", "board": str(board)}:
                session.players.dismiss(self._seated(board))
            case {"do": "let_in", "board": str(board)}:
                self._dealer().removed.discard(board)
            case {"do": "add_bot"} if not session.table.full:
                session.table.add("bot")
            case {"do": "clear_scores"}:
                session.clear_scores()
            case {"do": "same_class"}:
                self.pages.is_class_in_doubt = session.players.are_boards_in_doubt = False
            case {"do": "classes"} if self.pages.classes:
                self.tell(encode("classes", names=self.pages.classes.others()))
            case {"do": "open_class", "name": str(name)} if self.pages.classes:
                self.pages.classes.switch(name, session.open_class)
                self.pages.is_class_in_doubt = False
            case {"do": "download", "what": str(what)} if what in downloads.GRIDS:
                self.send_csv(*downloads.csv_file(session.school_class, what))
            case {"do": "roll_call", **step}:
                self._call_roll(step)
            case {"do": "preview", **step}:
                self._preview(step)
            case {"do": "sample_questions"}:
                self._load_questions(
                    SAMPLE_NAME, read_questions(SAMPLE_NAME, SAMPLE, lambda _: None)
                )
            case {"do": "no_questions"}:
                session.quiz.load("", [])
            case {"do": "first_question"}:
                given = session.quiz.given
                session.quiz.load(given.name, given.questions, given.shuffle > 0)
            case {"do": "ask", "answers": int(answers)}:
                session.quiz.ask(answers)
            case {"do": "mark", "right": int(right)}:
                session.quiz.mark(right)
            case {"do": "sample_file"}:
                self.tell(encode("file", name=SAMPLE_NAME, csv=SAMPLE.decode()))

    def _boards_waiting(self) -> int:
        """Other than phones, which are listed by name."""
        session = self.session
        boards = session.reception.turned_away(session.room.ms) - {*session.roster.boards.values()}
        return len(boards - {slot.board_id for slot in session.table.with_role("phone")})

    def _show_class(self) -> None:
        school_class = self.session.school_class
        file, register = school_class.file, school_class.register
        self.update(
            "class",
            name=school_class.name,
            can_switch=self.pages.classes is not None,
            children=[register.labels[pupil.id] for pupil in register.children()],
            has_results=bool(file.rows("SELECT 1 FROM results LIMIT 1")),
            has_answers=downloads.has_answers(school_class),
            doubts_class=self.pages.is_class_in_doubt,
            doubts_boards=self.session.players.are_boards_in_doubt,
        )

    def _call_roll(self, step: Any) -> None:
        roll_call = self.session.roll_call
        match step:
            case {"open": bool(is_open)}:
                self._set_roll_call(is_open)
            case {"turn": int(turn)}:
                roll_call.call(turn)
            case {"absent": True}:
                roll_call.mark_absent()
            case {"board": str(board)}:
                roll_call.press(board)
            case {"undo": True}:
                roll_call.undo()
            case {"save": True}:
                self.send_csv("names.csv", roll_call.names_file())
        self.refresh(everything=True)

    def _set_roll_call(self, is_open: bool) -> None:
        if is_open or self._calls_roll:
            self._calls_roll = self.session.roll_call.is_open = is_open

    def _preview(self, step: Any) -> None:
        """Its faults stay on the page, where a refusal would fade."""
        session = self.session
        try:
            match step:
                case {"read": str(kind), "name": str(name), "base64": str(text)}:
                    read = preview.preview_of_file(kind, name, text, step.get("meanings"))
                    self.tell(encode("preview", reading=read))
                case {"read": "questions"}:
                    self.tell(encode("preview", reading=preview.preview_of_quiz(session)))
                case {"save": "questions", "name": str(name), "rows": dict(rows)}:
                    text = quiz_file(preview.questions_of(rows))
                    self.send_csv(downloads.file_name(title_of(name) or "quiz", ".csv"), text)
                    self.tell(encode("preview", is_saved=True))
                case {"use": "questions", "name": str(name), "rows": dict(rows)}:
                    questions = preview.questions_of(rows)
                    self._load_questions(name or "Quiz", questions, step.get("shuffle") is True)
                    self.tell(encode("preview", is_used=True))
                case {"use": "names", "rows": dict(rows)}:
                    names = preview.names_of(rows, session.options.site)
                    session.roll_call.load(
                        names.entries, names.elsewhere, step.get("keep_ids") is True
                    )
                    self.tell(encode("preview", is_used=True))
        except UserError as error:
            faults = error.faults if isinstance(error, preview.BadRows) else {}
            self.tell(encode("preview", fault=str(error), faults=faults))

    def _load_questions(self, name: str, questions: list[Question], shuffles: bool = False) -> None:
        self.session.quiz.load(name, questions, shuffles)
        if self._dealer().allowed().get("choose"):
            self._dealer().choose(QUIZ_GAME.name)

    def _dealer(self) -> LaptopDealer:
        if not self.session.dealer:
            raise UserError("A dealer board runs this table. Use its buttons.")
        return self.session.dealer

    def _seated(self, board: str) -> str:
        if board not in self.session.roster.boards.values():
            raise UserError("That player is no longer at the table.")
        return board

    def _describe(self, seat: SeatReport) -> Json:
        session = self.session
        slot = session.table.slot_of(seat.board)
        return {
            "seat": seat.seat,
            "board": seat.board,
            "name": session.roster.name_at(seat.board),
            "kind": slot.role if slot else "board",
            "deciding": seat.is_deciding,
            "sitting_out": seat.is_sitting_out,
            "score": session.school_class.marks.score(seat.board, session.game),
            "signal": session.reception.signal_of(seat, session.room.ms),
        }


@lru_cache(maxsize=1)
def _qr_url(link: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(qr_svg(link)).decode()}"
