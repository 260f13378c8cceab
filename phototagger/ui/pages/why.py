"""Why a face was suggested, and how far suggestions can be trusted in this library."""

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QFrame, QWidget

from phototagger.library.library import Library
from phototagger.ui.backend.session import Session
from phototagger.ui.dialogs.settings import PrecisionSwitch
from phototagger.ui.look.controls import column, label, row
from phototagger.ui.look.easel import CENTRE, LEFT, RIGHT, Easel
from phototagger.ui.look.portrait import Portrait
from phototagger.ui.look.theme import colour
from phototagger.ui.text import tr, trn

_LOWEST_PRECISION = 0.8


class CurvePlot(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.curve: list[tuple[float, float]] = []
        self.setFixedHeight(136)
        self.setAccessibleName(tr("Precision against recall"))

    @property
    def recall(self) -> float:
        return max((r for p, r in self.curve if p >= self._session.summary.precision), default=0)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRect(38, 8, self.width() - 44, self.height() - 30)

        def at(precision: float, recall: float) -> QPointF:
            return QPointF(
                area.x() + recall * area.width(), area.y() + (1 - precision) / (1 - _LOWEST_PRECISION) * area.height()
            )

        with Easel(self, self._session.thumbnails) as easel:
            for precision in (1, 0.9, _LOWEST_PRECISION):
                y = round(at(precision, 0).y())
                easel.fill(QRect(area.x(), y, area.width(), 1), "line", 0)
                easel.text(QRect(0, y - 8, 34, 16), f"{precision:.0%}", "muted", RIGHT, 0.78)
            axis = QRect(area.x(), area.bottom() + 4, area.width(), 16)
            for text, align in (("0%", LEFT), (tr("recall"), CENTRE), ("100%", RIGHT)):
                easel.text(axis, text, "muted", align, 0.78)
            if self.curve:
                painter = easel.painter
                painter.setClipRect(area.adjusted(-6, -6, 6, 0))
                painter.setPen(QPen(colour("accent"), 2))
                painter.drawPolyline(QPolygonF([at(*point) for point in self.curve]))
            if self.recall:
                chosen = at(self._session.summary.precision, self.recall)
                easel.fill(QRectF(chosen.x() - 5, chosen.y() - 5, 10, 10), "accent", 5)


class WhyPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.reason = label(role="muted", wrap=True)
        self.reason.setFixedHeight(2 * self.reason.fontMetrics().lineSpacing() + 4)
        self.sources = [Portrait(session.thumbnails, "small", 49) for _ in range(4)]
        self.plot, self.precision = CurvePlot(session), PrecisionSwitch(session)
        self.estimate, self.record = label(role="muted", wrap=True), label(wrap=True)
        strip = row(*self.sources, None, gap=4)
        strip.addStrut(49)
        self.setLayout(
            column(
                *(label(tr("Why this face?"), bold=True), self.reason, strip, 14),
                *(label(tr("Precision"), bold=True), self.precision, self.plot, self.estimate, self.record, None),
                margins=(16, 20, 16, 12),
            )
        )
        self.setProperty("role", "side")
        self.setFixedWidth(240)
        session.surveyed.connect(self._describe_curve)
        self.explain(None)

    def explain(self, face_id: int | None) -> None:
        def look(library: Library) -> tuple[float | None, list[int]]:
            face = library.faces.get([face_id]).get(face_id) if face_id else None
            return (face.confidence, library.guesses.sources(face.id)) if face else (None, [])

        self._session.ask((self, "face"), look, lambda found: self._explained(*found))

    def refresh(self) -> None:
        self._session.ask(
            self,
            lambda library: (library.guesses.curve(), *library.guesses.reviewed()),
            lambda found: self._show(*found),
        )

    def _explained(self, confidence: float | None, sources: list[int]) -> None:
        if not sources:
            self.reason.setText(tr("Select a suggestion to see the tagged faces behind it."))
        elif confidence is None:
            self.reason.setText(tr("It was built from these faces that you tagged."))
        else:
            self.reason.setText(
                tr("{share:.0%} sure. It is built from these faces that you tagged.", share=min(confidence, 0.99))
            )
        for place, portrait in enumerate(self.sources):
            portrait.setVisible(place < len(sources))
            portrait.show_face(sources[place] if place < len(sources) else None)

    def _show(self, curve: list[tuple[float, float]], accepted: int, rejected: int) -> None:
        self.plot.curve = curve
        self._describe_curve()
        answered = accepted + rejected
        record = trn(
            "You accepted {share:.0%} of {n} suggestion.",
            "You accepted {share:.0%} of {n} suggestions.",
            answered,
            share=accepted / max(answered, 1),
        )
        self.record.setText(record if answered else "")

    def _describe_curve(self) -> None:
        estimate = tr(
            "At {precision:.0%} precision, an estimated {recall:.0%} of your people's untagged faces are suggested.",
            precision=self._session.summary.precision,
            recall=self.plot.recall,
        )
        self.estimate.setText(estimate if self.plot.recall else tr("No guess is sure enough to suggest just now."))
        self.plot.update()
