import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototagger.common.box import Box, pair_boxes
from phototagger.common.errors import UserError
from phototagger.common.names import clean_name, name_key


def test_names_match_in_any_case_and_form():
    assert name_key("ZOE\u0308  Strauß ") == name_key("zoë strauss")
    assert name_key("Zoe") != name_key("Zoë")


@pytest.mark.parametrize(("name", "cause"), [(" \u200b", "empty"), ("x" * 201, "limit is 200"), ("a\0b", "U\\+0000")])
def test_unusable_names_say_why(name, cause):
    with pytest.raises(UserError, match=cause):
        clean_name(name)


@given(st.text(st.characters(exclude_categories=("Cc", "Cs", "Cn")), max_size=20))
def test_a_clean_name_stays_as_it_is(text):
    name = clean_name(f"A{text}")
    assert clean_name(name) == name


def test_a_head_sized_box_pairs_with_its_face_and_not_the_neighbour():
    face, neighbour = Box(0.4, 0.4, 0.1, 0.1), Box(0.52, 0.4, 0.1, 0.1)
    head = Box(0.36, 0.33, 0.19, 0.22)
    assert pair_boxes([head], [neighbour, face]) == {0: 1}
    assert pair_boxes([Box(0, 0, 1, 1)], [face]) == {}
