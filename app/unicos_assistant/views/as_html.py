"""Renders an answer as an HTML page that stands alone: it has no script, and fetches nothing."""

import base64
import io
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Reply
from unicos_assistant.domain.messages import Attachment
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.text import Language, msg
from unicos_assistant.domain.wording import labelled
from unicos_assistant.views import phrases
from unicos_assistant.views.language import translator
from unicos_assistant.views.replies import closing_lines
from unicos_assistant.views.sparkline import sparkline

if TYPE_CHECKING:
    from jinja2 import Template


def as_html(answer: Answer, pictures: Sequence[Attachment] = ()) -> str:
    """Returns the page in the answer's language, with the PNG pictures under its conclusion."""
    parts, closing = [answer], []
    if isinstance(answer, Reply):
        parts = [*answer.parts, *filter(None, [answer.drafted])]
        closing = closing_lines(answer)
    title = parts[0].report_title
    return _page_template(answer.language).render(
        language=answer.language,
        title=title,
        heading=labelled("SIMULATION", title) if answer.origin.is_simulated else title,
        credit=msg("Drafted by UNICOS Assistant"),
        parts=parts,
        pictures=[_data_url(each.content) for each in pictures],
        closing=closing,
    )


@cache
def _page_template(language: Language) -> "Template":
    """Loads the page, in an environment that translates and then escapes every value that it prints."""
    import jinja2  # noqa: PLC0415 - most commands write no HTML

    translate = translator(language)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("unicos_assistant.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: translate(value) if isinstance(value, str) else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["phrases"] = phrases
    environment.filters |= {"sparkline": sparkline, "full_time": _full_time, "png_url": _png_url}
    return environment.get_template("page.html")


def _full_time(moment: datetime | None) -> str:
    """A report is read on other days, so each of its times has the date."""
    if moment is None:
        return ""
    return moment.astimezone().replace(tzinfo=None).isoformat(" ", "milliseconds")


def _png_url(picture: Picture) -> str:
    from PIL import Image  # noqa: PLC0415 - few pages hold a figure

    content = io.BytesIO()
    Image.fromarray(picture).save(content, "PNG")
    return _data_url(content.getvalue())


def _data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
