"""The public Python API. Everything else in the package may change between releases."""

from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.storage.langchain_store import LangChainStore
from unicos_assistant.adapters.storage.vectors import VectorStore
from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.emergency import fallback_reply
from unicos_assistant.domain.anomalies import Anomalies, Anomaly, Finding
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.code import Edge
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.decoding import Decoding, Reading, Statement
from unicos_assistant.domain.diagnosis import Cause, Diagnosis, Event, Kind, Verdict
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.domain.errors import (
    AssistantError,
    BadInputError,
    CouldNotLookError,
    UnclearNameError,
)
from unicos_assistant.domain.knowledge import Collection, Filters, Hit, Passage, Retrieval
from unicos_assistant.domain.messages import Delivery, Dispatch, Draft, Proposed
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.reports import Report
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.trace import Trace
from unicos_assistant.services.assembly import Services, build_services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.views.as_html import as_html
from unicos_assistant.views.as_json import as_json
from unicos_assistant.views.as_text import as_text

__all__ = [
    "Anomalies",
    "Anomaly",
    "Answer",
    "Assistant",
    "AssistantError",
    "BadInputError",
    "Capture",
    "Cause",
    "Collection",
    "Conversation",
    "CouldNotLookError",
    "Decoding",
    "Delivery",
    "Diagnosis",
    "Dispatch",
    "Draft",
    "Edge",
    "Event",
    "Filters",
    "Finding",
    "Hit",
    "Kind",
    "LangChainStore",
    "Origin",
    "Outcome",
    "Passage",
    "Period",
    "Proposed",
    "Reading",
    "Reply",
    "Report",
    "Result",
    "Retrieval",
    "Route",
    "Services",
    "Settings",
    "Severity",
    "Statement",
    "Trace",
    "UnclearNameError",
    "VectorStore",
    "Verdict",
    "as_html",
    "as_json",
    "as_text",
    "build_services",
    "fallback_reply",
    "is_life_at_risk",
    "load_settings",
]
