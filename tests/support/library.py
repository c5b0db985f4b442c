"""Documents and logbooks as their programs save them, and a library over them."""

import io
import os

import pytest
from PIL import Image, ImageDraw, ImageFont

from unicos_assistant.adapters.config.locations import models_folder
from unicos_assistant.adapters.config.settings import KnowledgeSettings, ModelSettings, Settings
from unicos_assistant.services.assembly import build_services
from unicos_assistant.services.models import Models

NO_MODEL = ModelSettings(chat="none", vision="none")


def library_services(*embedders, **knowledge):
    """By keyword only, unless embedders are named."""
    for name in embedders:
        need_model(name)
    return build_services(
        Settings(knowledge=KnowledgeSettings(embedders=embedders, **knowledge), model=NO_MODEL)
    )


def need_model(name):
    models = Models(models_folder())
    if name in models.listed and models.state(name).state == "absent":
        pytest.skip(f"the model {name} has not been fetched")


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def names(found):
    return [os.path.basename(hit.location) for hit in found.hits]  # noqa: PTH119


def lettered(text, kind="PNG", size=(900, 200)):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((30, 60), text, "black", ImageFont.load_default(36))
    content = io.BytesIO()
    image.save(content, kind)
    return content.getvalue()


def pdf(*pages, is_encrypted=False):
    """A page is its lines, each a text or a row of cells; or bytes, which are a scan."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    kids = []
    for page in pages:
        pictures = ""
        if isinstance(page, bytes):
            objects.append(
                _stream(
                    page.decode("latin-1"),
                    "/Subtype /Image /Width 900 /Height 200 /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode",
                )
            )
            pictures, drawing = (
                f"/XObject << /I {len(objects)} 0 R >>",
                "450 0 0 100 50 600 cm /I Do",
            )
        else:
            drawing = "".join(
                f"BT /F 9 Tf {50 + 150 * column} {800 - 11 * row} Td ({cell}) Tj ET\n"
                for row, line in enumerate(page)
                for column, cell in enumerate([line] if isinstance(line, str) else line)
            )
        objects.append(_stream(drawing))
        resources = f"<< /Font << /F 3 0 R >> {pictures} >>"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources {resources} /Contents {len(objects)} 0 R >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R {lock * is_encrypted} >>\n%%EOF".encode(
        "latin-1"
    )


def _stream(content, keys=""):
    return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"


def elog_entry(number, date, body, **fields):
    head = "".join(f"{name.replace('_', ' ')}: {value}\n" for name, value in fields.items())
    return f"$@MID@$: {number}\nDate: {date}\n{head}{'=' * 40}\n{body}\n"
