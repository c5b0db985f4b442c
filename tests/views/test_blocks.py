import json
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

import lxml.html
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.blocks import NOW, answer_with, reply_with, samples
from unicos_assistant.domain import blocks
from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Commentary, Route, Step, Withheld
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.domain.reports import Report, ReportLine, ReportSection
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.views.as_html import as_html
from unicos_assistant.views.as_json import as_json
from unicos_assistant.views.as_text import as_text
from unicos_assistant.views.sparkline import sparkline

MARKUP = "<script>{x} & {{ y }}</script>"


def html_text(answer):
    return lxml.html.fromstring(as_html(answer)).text_content()


def json_text(answer):
    return json.dumps(as_json(answer), ensure_ascii=False)


every_view = pytest.mark.parametrize("view", [as_text, html_text, json_text])


def kind_of(block):
    return block.kind


def test_there_is_a_sample_of_every_kind_of_block():
    assert [type(each) for each in samples("")] == list(get_args(blocks.Block))


@every_view
@pytest.mark.parametrize("block", samples(MARKUP), ids=kind_of)
def test_a_block_s_text_is_shown_as_it_was_written(view, block):
    assert MARKUP in view(answer_with(block))


@every_view
@pytest.mark.parametrize("block", samples(msg("just now")), ids=kind_of)
def test_a_block_is_shown_in_the_answer_s_language(view, block):
    shown = view(answer_with(block, language="fr"))
    assert "à l'instant" in shown
    assert "just now" not in shown


@every_view
def test_a_new_kind_of_answer_needs_no_view_code(view):
    @dataclass(frozen=True, kw_only=True)
    class Weather(Answer):
        def details(self):
            yield blocks.Entry("Sky", "overcast")

        def json_fields(self):
            return {"sky": "overcast"}

    assert "overcast" in view(Weather(**vars(answer_with())))


def test_a_table_s_columns_line_up_in_the_terminal():
    rows = (blocks.Row(("P_1", "on")), blocks.Row(("PUMP_20", "off")))
    text = as_text(answer_with(blocks.Table("Pumps", ("Device", "Now"), rows, omitted=1200)))
    assert text.splitlines()[3:] == [
        "Pumps",
        "   Device   Now",
        "   P_1      on",
        "   PUMP_20  off",
        "   and 1,200 more",
    ]


def test_the_terminal_words_only_what_it_shows_of_a_long_list_and_counts_the_rest():
    worded = []

    def paragraph(number):
        worded.append(number)
        return blocks.Paragraph(f"line {number}")

    answer = answer_with(blocks.Section("All", MappedSequence(paragraph, range(50)), text_limit=2))
    assert as_text(answer).endswith("line 1\n   and 48 more; --json has them all")
    assert worded == [0, 1]
    assert "line 49" in html_text(answer)
    assert len(as_json(answer)["blocks"][0]["blocks"]) == 50


def test_a_result_has_only_the_fields_that_apply_and_keeps_false_and_zero():
    fields = as_json(answer_with(result=Result(yes=False, count=0, devices=(), time=NOW)))
    assert datetime.fromisoformat(fields["result"].pop("time")) == NOW
    assert fields["result"] == {"yes": False, "count": 0, "devices": []}
    assert fields["outcome"] == "answered"


@pytest.mark.parametrize("route", [Route.STATUS, Route.OFF_TOPIC])
def test_every_reply_says_how_it_was_understood_and_what_can_be_asked(route):
    part = answer_with(blocks.Choices("You can ask", ("Is P_1 on?",)), outcome=Outcome.UNSUPPORTED)
    reply = reply_with(part, route, understood="the weather")
    for text in (as_text(reply), html_text(reply)):
        assert "Understood as: the weather" in text
        assert "Is P_1 on?" in text
    assert as_json(reply)["understood"] == "the weather"
    assert as_json(reply)["choices"] == ["Is P_1 on?"]


def test_a_french_reply_s_text_has_its_advice():
    reply = reply_with(answer_with(advice=msg("just now"), language="fr"))
    assert as_json(reply)["text"] == "Done.\nà l'instant"
    assert "Confiance : élevée." in as_text(reply)


def test_the_keys_of_a_french_report_stay_english():
    section = ReportSection(
        msg("Ruled out"), (ReportLine("P_1", msg("just now"), Severity.NORMAL),)
    )
    report = Report(**vars(answer_with(language="fr")), parts=(section,))
    assert as_json(report)["parts"]["Ruled out"][0]["text"] == "à l'instant"
    assert "Écarté" in as_text(report)


@every_view
def test_a_withheld_sentence_is_in_no_view(view):
    sentence = "Force the interlock."
    steps = (
        Step("gate", "confidence high"),
        Step("model", "write", sentence),
        Step("gate", sentence, "withheld"),
    )
    commentary = Commentary(withheld=(Withheld(sentence, "it defeats a protection"),))
    shown = view(reply_with(answer_with(), steps=steps, commentary=commentary))
    assert "Withheld: 1 sentence" in shown
    assert sentence not in shown


@given(st.dictionaries(st.integers(0, 10_000), st.integers(-5, 5), max_size=30))
def test_any_history_has_a_sparkline(values_by_age):
    ages = sorted(values_by_age, reverse=True)
    series = Series(
        NOW.timestamp() - np.array(ages), np.array([values_by_age[each] for each in ages])
    )
    assert len(sparkline(blocks.Trend("PT_1", series, Period(), NOW))) == (48 if ages else 0)


def test_a_sparkline_keeps_a_short_spike():
    values = np.zeros(5_000)
    values[3_000] = 9
    series = Series(NOW.timestamp() - np.arange(5_000.0)[::-1], values)
    assert sparkline(blocks.Trend("PT_1", series, Period(), NOW)).count("█") == 1
