"""The words that plain text and HTML both put around the values of a block."""

from unicos_assistant.domain.blocks import Branch, CodeOutput, DataFlow, DraftForm
from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.messages import Attachment, ExpertReply
from unicos_assistant.domain.text import joined, msg, sentences
from unicos_assistant.domain.wording import labelled


def next_check(advice: str) -> str:
    return msg("Next: {advice}", advice=advice)


def uncertain_order(event: str) -> str:
    return msg("{event} (order uncertain)", event=event)


def obstacle(reason: str) -> str:
    return msg("Cannot run: {reason}", reason=reason)


def widget_heading(number: int, reading: Reading) -> str:
    x, y = reading.widget.body.box.centre
    return msg("{number}. {name}, at {x:.0f},{y:.0f}", number=number, name=reading.name, x=x, y=y)


def meaning(statement: Statement) -> str:
    """Gives the meaning as a sentence, with its explanation if it needs attention."""
    detail = statement.detail if statement.severity.needs_attention else ""
    return sentences(msg("{text}.", text=statement.marked_meaning), detail)


def call_chain(flow: DataFlow) -> str:
    return msg("Chain: {functions}", functions=" > ".join(each.name for each in flow.call_chain))


def output_heading(output: CodeOutput) -> str:
    sources = joined(msg("; "), output.sources)
    return msg("{output}, from {sources}", output=output.name, sources=sources)


def branch(each: Branch) -> str:
    if not each.condition:
        return each.value
    return msg("{value} when {condition}", value=each.value, condition=each.condition)


def draft_heading(form: DraftForm) -> str:
    if not form.draft.to:
        return msg("Draft for {destination}", destination=form.destination)
    return msg(
        "Draft for {destination}, to {recipient}",
        destination=form.destination,
        recipient=form.draft.to,
    )


def attachment(each: Attachment) -> str:
    return msg("Attached: {name}", name=each.name)


def expert_reply(reply: ExpertReply) -> str:
    return labelled(f"{reply.author}, {reply.at.astimezone():%H:%M}", reply.text)
