"""The answer to an unclear question, as a language model read that question."""

from dataclasses import dataclass

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.dialogue import Confidence


@dataclass(frozen=True, kw_only=True, eq=False)
class ModelReading(Answer):
    """The model chose only the query. The facts come from the same handler as any other answer's."""

    kind = "ModelReading"

    understood: str
    """Says in one line what the model took the question to mean."""
    confidence: Confidence
    """It is never above low, since nothing can check that this is what was meant."""

    def json_fields(self) -> Json:
        return {"model_reading": True, "understood": self.understood, "confidence": self.confidence}
