import numpy as np
import pytest

from gestrel.draw.fonts import font_for
from gestrel.draw.text import text_mask

HEIGHT = 40


@pytest.mark.parametrize(("one", "other"), [("Γειά", "κύμα"), ("挥手", "鼓掌"), ("नमन", "कमल")])
def test_labels_of_any_script_can_be_told_apart(one, other, caplog):
    if not font_for(one)[0]:
        pytest.skip("needs fonts: run scripts/install_system_packages.sh")
    masks = [text_mask(text, HEIGHT) for text in (one, other, "?" * len(one))]
    assert len({mask.tobytes() for mask in masks}) == 3
    assert masks[0].max() > 200 and not caplog.records


def test_letters_are_joined_as_their_script_asks():
    if not font_for("क")[0]:
        pytest.skip("needs fonts: run scripts/install_system_packages.sh")
    assert text_mask("क्ष", HEIGHT).shape[1] < 0.8 * text_mask("कष", HEIGHT).shape[1]


def test_what_no_font_has_is_drawn_as_codes_with_one_warning(caplog):
    unassigned = "\U000e0080"
    masks = [text_mask(f"{unassigned} {n}", HEIGHT) for n in (1, 2)]
    assert np.array_equal(masks[0], text_mask("[U+E0080] 1", HEIGHT))
    assert ["No font has" in message for message in caplog.messages] == [True]
