"""What a worker is asked."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from unicos_assistant.domain.answer import Answer, Decoding, Origin
from unicos_assistant.domain.dialogue import Flag, Language, Remark, Route
from unicos_assistant.domain.severity import Severity
from unicos_assistant.engines.language.french import in_french
from unicos_assistant.engines.language.plain import says

_Answer = TypeVar("_Answer", bound=Answer)


@dataclass(frozen=True)
class Request:
    route: Route
    text: str
    language: Language
    devices: tuple[str, ...] = ()
    """Named in the question, or referred back to."""
    earlier: str = ""
    """The question that a follow-up continues."""
    flags: tuple[Flag, ...] = ()
    decoding: Decoding | None = None
    last: Answer | None = None
    """The answer before this one."""

    @property
    def whole(self) -> str:
        return f"{self.earlier} {self.text}".strip()

    def says(self, words: str) -> bool:
        return says(self.whole, words)

    def worded(self, english: str, french: str) -> str:
        return french if self.language == "fr" else english

    def translated(self, answer: _Answer, lead: str = "") -> _Answer:
        conclusion = in_french(answer) if self.language == "fr" else answer.conclusion
        return replace(answer, conclusion=f"{lead} {conclusion}".strip())

    def remark(
        self,
        english: str,
        french: str,
        severity: Severity = Severity.UNKNOWN,
        source: str = "Nothing was read",
    ) -> Remark:
        return Remark(
            conclusion=self.worded(english, french),
            severity=severity,
            origin=Origin(source, datetime.now().astimezone(), is_time_known=True),
        )
