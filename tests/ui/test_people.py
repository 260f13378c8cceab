from datetime import date

import pytest

from phototagger.ui.dialogs.asking import Message, TextQuestion
from tests.support import exiftool, rows


def card(user, name):
    user.press("Ctrl+2")
    user.page.grid.move_to_item(user.person(name).id)
    return user.page.grid


def test_a_group_is_named_with_one_entry_without_the_faces_that_were_dropped(user):
    user.press("Ctrl+3")
    stray, *kept = user.page.group.faces
    assert len(kept) >= 5
    user.click_cell(user.page.grid, stray)
    user.page.field.setFocus()
    user.enter("Cy")
    assert {user.face(face).name for face in kept} == {"Cy"} and user.face(stray).name is None
    assert set(user.page.group.faces).isdisjoint(kept) and user.page.field.hasFocus()
    user.enter("CY")
    assert [person.name for person in user.library.people.all()] == ["Ann", "Bob", "Cy"]


def test_a_group_that_is_likely_someone_known_is_named_with_one_key(launch, family):
    family.tag("2013/3-1.jpg", "Cy")
    family.library.settings.change(precision=0.99)
    family.library.tagging.reject([family.faces(f"2011/1-{shot}.jpg")[0].id for shot in (3, 4, 5)])  # raises the bar
    family.suggest()
    user = launch(family.library.options)
    user.press("Ctrl+3")
    place = next(place for place, group in enumerate(user.page.groups) if user.faces("3-2")[0].id in group.faces)
    user.click_cell(user.page.chooser.list, place)
    assert user.page.likely.text() == "It is Cy"
    user.press("Ctrl+Return")
    assert user.faces("3-2")[0].name == "Cy"


def test_a_typed_name_is_not_completed_into_another_persons(user):
    user.press("Ctrl+3")
    user.enter("An")
    assert user.person("An").faces and user.person("Ann").faces == 2


def test_an_ignored_group_can_be_brought_back(user):
    user.press("Ctrl+3")
    faces = user.page.group.faces
    user.press("Ctrl+I", "Ctrl+6")
    assert sorted(user.page.grid.items) == sorted(faces)
    user.press("Ctrl+A")
    user.push("Bring back")
    assert not user.library.faces.counts().ignored and user.page.grid.notice.isVisible()


def test_renaming_to_an_existing_name_asks_before_merging_and_can_be_undone(user):
    before = rows.decisions(user.library)
    for answer, people in (("Cancel", 2), ("Merge", 1)):
        card(user, "Ann")
        user.press("F2")
        user.dialog(TextQuestion)
        user.enter("bob")
        user.wait(lambda: user.buttons("Merge"))
        assert rows.decisions(user.library) == before
        user.push(answer)
        assert len(user.library.people.all()) == people
    assert user.person("Bob").faces == 4
    user.press("Ctrl+Z")
    assert rows.decisions(user.library) == before


def test_moving_a_face_changes_only_that_face(user):
    user.click_cell(card(user, "Ann"), user.person("Ann").id)
    moved, stays = user.page.faces.items
    user.click_cell(user.page.faces, moved)
    user.push("Someone else")
    user.enter("bob")
    assert (user.face(moved).name, user.face(stays).name, user.page.faces.items) == ("Bob", "Ann", [stays])
    user.push("Photos")
    assert user.page.wall.grid.items == [user.face(stays).photo_id]


def test_a_birth_date_is_checked_and_withdraws_suggestions_in_older_photos(user):
    user.context_menu(card(user, "Ann"), "Birth date")
    question = user.dialog(TextQuestion)
    user.enter("3/4/2011")
    assert "not a date" in question.problem.text()
    question.field.selectAll()
    user.enter("2011-05-15")
    assert user.person("Ann").birth == date(2011, 5, 15)
    user.wait(lambda: user.faces("1-3")[0].state == "unknown")
    assert user.faces("1-7")[0].state == "suggested"


def test_hiding_and_deleting(user):
    ann, bob = user.person("Ann").id, user.person("Bob").id
    user.context_menu(card(user, "Ann"), "Hide")
    assert user.page.grid.items == [bob]
    user.push("Show hidden")
    assert user.page.grid.items == [bob, ann]
    user.context_menu(card(user, "Bob"), "Delete")
    assert user.person("Bob") is None and user.faces("2-1")[0].name is None


def test_erasing_asks_first_and_enter_is_the_safe_answer(user):
    user.context_menu(card(user, "Ann"), "Erase")
    user.dialog(Message)
    user.press("Return")
    assert user.person("Ann")
    user.context_menu(card(user, "Ann"), "Erase")
    user.push("Erase")
    assert user.person("Ann") is None


def test_a_wrong_tag_is_listed_for_a_second_look(launch, family):
    for file, name in (("2011/1-3", "Ann"), ("2011/1-4", "Ann"), ("2012/2-3", "Ann"), ("2012/2-4", "Bob")):
        family.tag(f"{file}.jpg", name)
    family.suggest()
    user = launch(family.library.options)
    user.press("Ctrl+5")
    assert [(card.title, card.faces) for card in user.page.cells.cards] == [
        ("Is this Ann?", (user.faces("2-3")[0].id,))
    ]
    user.click_cell(user.page.grid, 0, "reject")
    assert user.faces("2-3")[0].name is None and not user.page.cells.cards


@pytest.mark.parametrize(("answer", "name"), [("accept", "Ann"), ("reject", "Annie")])
def test_a_clash_with_another_program_is_the_users_to_settle(launch, family, answer, name):
    face = family.faces("2011/1-1.jpg")[0]
    exiftool.write(family.folder / "2011/1-1.jpg.xmp", exiftool.mwg([("Annie", face.box)], (320, 240)))
    family.index()
    user = launch(family.library.options)
    user.press("Ctrl+5")
    assert (user.page.cells.cards[0].title, user.page.cells.cards[0].detail) == ("Here: Ann", "Elsewhere: Annie")
    user.click_cell(user.page.grid, 0, answer)
    assert user.face(face.id).name == name and not user.library.faces.conflicts()
