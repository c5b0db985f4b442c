"""One sample of every kind of block, and a plain answer to hold them."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from unicos_assistant.domain import blocks
from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.answer import Answer, Origin
from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.dialogue import Confidence, Focus, Reply, Route
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.knowledge import Collection, Hit, Passage
from unicos_assistant.domain.messages import Contact, Delivery, Draft, OutboxMessage, Purpose
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.widget import Body, Colour, Fill, Shape, Widget

NOW = datetime(2026, 3, 3, 3, 12, tzinfo=UTC)
LOCATION = CodeLocation(Path("libs/valve.ctl"), 12)
HIT = Hit(Collection.DOCS, "manuals/pump.pdf", Passage("Vent the casing.", page=4))


def samples(text):
    """Returns a block of each kind, each of which shows `text` somewhere."""
    hour_ago = NOW - timedelta(hours=1)
    event = blocks.TimedEvent("P_1", "Tripped", hour_ago, evidence=text)
    series = Series(np.linspace(hour_ago.timestamp(), NOW.timestamp(), 20), np.arange(20.0))
    picture, box = np.full((40, 40, 3), 90, np.uint8), Box(5, 5, 30, 30)
    widget = Widget(Body(box, Shape.PUMP, Colour.RED, Fill.EMPTY), box)
    reading = Reading(widget, (Statement("Red body", text, Severity.ALARM),), "alarm", picture)
    branch = blocks.Branch('"red"', "bit 3", LOCATION, LOCATION, is_taken=True)
    draft = Draft(Purpose.CALL, "Pump", "Please come in.", "operator")
    return [
        blocks.Paragraph(text),
        blocks.BulletList("Notes", (text, "Another")),
        blocks.Entry("P_1", text, "since noon", Severity.WARNING, LOCATION),
        blocks.Section("Alarms", (blocks.Entry("P_1", text),)),
        blocks.Table("Pumps", ("Device", "Now"), (blocks.Row(("P_1", text), device="P_1"),), 3),
        blocks.Choices("You can ask", (text,)),
        blocks.Timeline((replace(event, device=text),), NOW),
        blocks.Chain("The cause", (event, replace(event, device="P_2")), NOW),
        blocks.Checklist((blocks.ChecklistItem(text, blocks.ItemState.DONE, "done"),)),
        blocks.Trend("PT_1", series, Period(hour_ago, NOW), NOW, text=text),
        blocks.Quotation("pump.pdf", (blocks.QuotedText("Vent it."),), note=text, hit=HIT),
        blocks.Figure(picture, text),
        blocks.WidgetPicture(picture, (reading,)),
        blocks.SourceCode(text),
        blocks.DataFlow((blocks.CodeOutput("Body.fill", "Body", (text,), (branch,)),)),
        blocks.ContactList((Contact("*", text, "000 101"),)),
        blocks.DraftForm(draft, text),
        blocks.DeliveryReport(OutboxMessage(1, draft, NOW, Delivery.QUEUED, text)),
    ]


def answer_with(*content, **fields):
    origin = Origin("Plant", NOW, is_time_known=True)
    defaults = {"conclusion": "Done.", "severity": Severity.NORMAL, "origin": origin}
    return Answer(blocks=content, **defaults | fields)


def reply_with(part, route=Route.STATUS, **fields):
    return Reply(
        conclusion=part.conclusion,
        severity=part.severity,
        origin=part.origin,
        language=part.language,
        question="which pumps run",
        key="abc",
        routes=(route,),
        parts=(part,),
        focus=Focus(language=part.language),
        confidence=Confidence.HIGH,
        reasons=(),
        **fields,
    )
