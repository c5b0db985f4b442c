"""The words for a widget's colours, corners and fills."""

from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.domain.widget import Colour, Corner, Fill

# A colour starts its phrase in English and follows its noun in French, so only the English is capitalised.
COLOUR_WORDS = {
    Colour.GREEN: msg_context("colour of a part", "Green"),
    Colour.YELLOW: msg_context("colour of a part", "Yellow"),
    Colour.RED: msg_context("colour of a part", "Red"),
    Colour.CYAN: msg_context("colour of a part", "Cyan"),
    Colour.ORANGE: msg_context("colour of a part", "Orange"),
    Colour.WHITE: msg_context("colour of a part", "White"),
    Colour.PURPLE: msg_context("colour of a part", "Purple"),
}
CORNER_POSITIONS = {
    Corner.TOP_LEFT: msg("at top left"),
    Corner.TOP_RIGHT: msg("at top right"),
    Corner.BOTTOM_LEFT: msg("at bottom left"),
    Corner.BOTTOM_RIGHT: msg("at bottom right"),
}
CORNER_NAMES = {
    Corner.TOP_LEFT: msg("top left corner"),
    Corner.TOP_RIGHT: msg("top right corner"),
    Corner.BOTTOM_LEFT: msg("bottom left corner"),
    Corner.BOTTOM_RIGHT: msg("bottom right corner"),
}
FILL_WORDS = {
    Fill.FULL: msg("Filled"),
    Fill.HALF: msg("Half filled"),
    Fill.EMPTY: msg("Outline only"),
}
