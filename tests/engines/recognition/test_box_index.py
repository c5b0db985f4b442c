from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.domain.geometry import Box
from unicos_assistant.engines.recognition.box_index import BoxIndex

boxes = st.builds(Box.at, *[st.integers(-400, 400)] * 2, *[st.integers(0, 300)] * 2)


@given(st.lists(boxes, max_size=30), boxes, st.integers(0, 200))
def test_it_finds_what_looking_at_every_box_finds(others, box, reach):
    assert BoxIndex(others).within(reach, box) == [
        n for n, other in enumerate(others) if other.gap(box) <= reach
    ]
