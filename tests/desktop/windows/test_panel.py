from datetime import timedelta

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel

from tests.support.cards import choose, press, text_of, wait_for_text
from tests.support.drawing import PAPER_VALVE, art, panel, saved
from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.desktop.blocks.pictures import Overview
from unicos_assistant.desktop.images import to_image, to_picture
from unicos_assistant.desktop.theme import DARK, LIGHT, current_theme


def test_each_dropped_file_gets_its_own_card(qtbot, window, controller, tmp_path):
    slow = saved(
        panel(*[art(alias=f"EV{n}") for n in range(1, 9)]), tmp_path / "Opérateur" / "écran 1.png"
    )
    quick = saved(panel(PAPER_VALVE), tmp_path / "b.png")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in (slow, tmp_path / "gone.png", quick)])
    drop = QDropEvent(
        QPointF(9, 9),
        Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    window.dropEvent(drop)
    assert drop.dropAction() == Qt.DropAction.CopyAction
    first, second, third = window.conversation.cards
    wait_for_text(qtbot, third, "FSVE_013: old data, manual mode.")
    assert "8 widgets" in text_of(first)
    assert "gone.png: No such file" in text_of(second)


def test_pasting_text_says_that_there_is_no_picture(qtbot, window, controller):
    QGuiApplication.clipboard().setText("FSVE_013")
    press(window, "Paste")
    assert "holds no picture" in wait_for_text(qtbot, window, "NOT KNOWN")


def test_a_black_screen_gets_advice(qtbot, window, controller, tmp_path):
    controller.read_file(saved(np.zeros((200, 300, 3), np.uint8), tmp_path / "black.png"))
    assert "NO WARNING" not in wait_for_text(qtbot, window, "may block capture")


def test_file_names_are_shown_as_typed(qtbot, window, controller, tmp_path):
    controller.read_file(saved(panel(PAPER_VALVE), tmp_path / "<b>_a*b*c & <img src=x>.png"))
    wait_for_text(qtbot, window, "FSVE_013")
    (source,) = (
        each
        for each in window.findChildren(QLabel)
        if each.isVisible() and "<b>_a*b*c & <img" in each.text()
    )
    assert source.textFormat() == Qt.TextFormat.PlainText


def test_the_overview_opens_a_widget_that_is_not_yet_listed(qtbot, window, controller, tmp_path):
    controller.read_file(
        saved(panel(*[art(alias=f"EV{n}") for n in range(1, 6)]), tmp_path / "a.png")
    )
    assert "5. EV5" not in wait_for_text(qtbot, window, "3. EV3")
    (overview,) = (each for each in window.findChildren(Overview) if each.isVisible())
    qtbot.waitUntil(lambda: overview.width() > 300)
    qtbot.mouseClick(
        overview,
        Qt.MouseButton.LeftButton,
        pos=QPoint(overview.width() - 22, overview.height() // 2),
    )
    assert "4. EV4" not in wait_for_text(qtbot, window, "5. EV5")
    press(window, "Show 2 more")
    wait_for_text(qtbot, window, "4. EV4")


def test_cards_age(qtbot, window, controller, tmp_path):
    controller.read_file(saved(panel(PAPER_VALVE), tmp_path / "a.png"))
    assert "just now" in wait_for_text(qtbot, window, "FSVE_013")
    (card,) = window.conversation.cards
    card.show_age(card.answer.origin.taken_at + timedelta(minutes=7))
    assert "7 minutes ago" in text_of(card)


def test_clearing_drops_answers_that_are_still_on_their_way(qtbot, window, controller, tmp_path):
    controller.read_file(saved(panel(art(alias="EV1")), tmp_path / "a.png"))
    choose(window, "Clear the answers")
    controller.read_file(saved(panel(PAPER_VALVE), tmp_path / "b.png"))
    assert "EV1" not in wait_for_text(qtbot, window, "FSVE_013")


def test_old_cards_make_way(window):
    cards = [window.conversation.add_card(str(n)) for n in range(35)]
    assert window.conversation.cards == cards[5:]


def test_tab_reaches_every_control(qtbot, window, controller, tmp_path):
    controller.read_file(
        saved(panel(*[art(alias=f"EV{n}") for n in range(1, 6)]), tmp_path / "a.png")
    )
    wait_for_text(qtbot, window, "3. EV3")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    reached = set()
    for _ in range(14):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(getattr(QApplication.focusWidget(), "text", str)())
    assert reached >= {"Menu", "Capture", "Paste", "Open…", "Copy", "Show 2 more"}


def test_menu_choices_take_effect_and_are_kept(window):
    for caption in ("Dark", "Always on top", "Left edge"):
        choose(window, caption)
    assert current_theme() is DARK
    assert window.windowFlags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.isVisible()
    assert window.x() < 10
    kept = load_settings().panel
    assert (kept.theme, kept.always_on_top, kept.dock) == ("dark", True, "left")


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_all_text_has_the_contrast_that_wcag_asks(theme):
    def luminance(colour):
        parts = np.array(QColor(colour).getRgbF()[:3])
        return (
            np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
            @ [0.2126, 0.7152, 0.0722]
            + 0.05
        )

    pairs = [
        (ink, theme.card)
        for ink in (theme.text, theme.muted, theme.accent, *theme.severities.values())
    ]
    for pair in [
        *pairs,
        (theme.muted, theme.window),
        (theme.text, theme.banner),
        (theme.on_accent, theme.accent),
    ]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


@pytest.mark.parametrize("width", [1, 2, 3, 5])
def test_pictures_pass_through_qt_unchanged(width):
    picture = np.random.default_rng(width).integers(0, 256, (3, width, 3), np.uint8)
    assert np.array_equal(to_picture(to_image(picture)), picture)
