import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.drawing import PAPER_VALVE, panel
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.services.pictures import FORMATS, MAX_BYTES, load_picture

PICTURE = panel(PAPER_VALVE)


def encoded(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "RGB"), ("PNG", "RGBA"), ("BMP", "RGB"), ("TIFF", "RGB"), ("WEBP", "RGB")],
)
def test_the_contents_decide_the_format_not_the_name(tmp_path, kind, mode):
    path = tmp_path / "écran 1.JPG"
    path.write_bytes(encoded(Image.fromarray(PICTURE).convert(mode), kind, lossless=True))
    assert np.array_equal(load_picture(path), PICTURE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"alias;type\n", "not a picture"),
        (encoded(Image.fromarray(PICTURE), "PNG")[:-200], "cut short"),
        (encoded(Image.fromarray(PICTURE), "JPEG")[:-200], "cut short"),
        (
            encoded(Image.new("1", (7000, 6000)), "PNG"),
            "7000x6000 is too large; the limit is 40 megapixels",
        ),
        (encoded(Image.new("1", (14000, 14000)), "PNG"), "too large; the limit is 40 megapixels"),
        (encoded(Image.new("1", (20000, 2)), "PNG"), "16384 pixels a side"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    path = tmp_path / "shot.png"
    path.write_bytes(content)
    with pytest.raises(BadInputError, match=f"shot.png: .*{cause}"):
        load_picture(path)


def test_a_folder_and_a_huge_file_are_refused_unread(tmp_path):
    with pytest.raises(BadInputError, match="a folder"):
        load_picture(tmp_path)
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="the limit is 128 MB"):
        load_picture(tmp_path / "huge.png")


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(FORMATS),
    st.lists(st.tuples(st.integers(0, 160), st.integers(0, 255)), max_size=4),
    st.integers(1, 4000),
)
def test_a_damaged_file_gives_a_picture_or_one_line(tmp_path, kind, damage, length):
    content = bytearray(encoded(Image.fromarray(PICTURE[30:60, 60:100]), kind))
    for position, byte in damage:
        content[position] = byte
    (tmp_path / "shot").write_bytes(content[:length])
    try:
        outcome = load_picture(tmp_path / "shot").shape[2] == 3
    except BadInputError as error:
        outcome = "\n" not in str(error)
    assert outcome


def test_a_path_may_have_accents_and_spaces(tmp_path):
    path = tmp_path / "Opérateur" / "écran 1.png"
    path.parent.mkdir()
    Image.new("RGB", (7, 5), "red").save(path)
    assert load_picture(path).shape == (5, 7, 3)
