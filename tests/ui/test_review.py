from PySide6.QtCore import Qt

from tests.support import rows


def review(user, name):
    user.press("Ctrl+4")
    user.page.people.list.move_to_item(user.person(name).id)
    user.settle()
    return user.page.grid


def test_suggestions_are_the_persons_own_and_the_surest_come_first(user):
    grid = review(user, "Ann")
    assert set(grid.items) <= {face.id for face in [*user.faces("1-"), user.faces("trio")[0]]}
    confidences = [user.face(face).confidence for face in grid.items]
    assert len(confidences) >= 6 and confidences == sorted(confidences, reverse=True)


def test_reject_one_and_accept_the_rest_holds_at_any_speed(user):
    first, *rest = review(user, "Ann").items
    user.hurry("X", "Shift+A")
    user.settle()
    assert user.face(first).name is None and user.face(first).candidate != "Ann"
    assert {user.face(face).name for face in rest} == {"Ann"}
    assert user.page.grid.items == [first, *rest]
    user.push("Next person")
    assert user.page.title.text() == "Bob"


def test_the_mouse_decides_one_face_or_a_selection(user):
    grid = review(user, "Bob")
    faces = grid.items
    user.click_cell(grid, faces[0], "accept")
    user.click_cell(grid, faces[1])
    user.click_cell(grid, faces[3], modifiers=Qt.KeyboardModifier.ShiftModifier)
    user.click_cell(grid, faces[2], modifiers=Qt.KeyboardModifier.ControlModifier)
    user.push("Accept")
    assert [user.face(face).name for face in faces[:5]] == ["Bob", "Bob", None, "Bob", None]


def test_someone_else_offers_the_next_best_and_enter_confirms_exactly_one_face(user):
    first = review(user, "Ann").items[0]
    user.press("N")
    offers = user.name_popup().field.offers
    assert offers.item(0).text() == "Bob"
    user.press("Down", "Return")
    assert user.face(first).name == "Bob" and user.library.faces.counts().named == 5


def test_space_shows_the_whole_photo_and_comes_back(user):
    first = review(user, "Ann").items[0]
    user.press("Space")
    assert user.window.is_viewing and user.window.viewer.slide.photo.id == user.face(first).photo_id
    assert user.window.viewer.canvas.current == first
    user.press("Space")
    assert not user.window.is_viewing and user.page.grid.hasFocus() and user.page.grid.current == first


def test_new_suggestions_wait_behind_a_button_and_nothing_moves(user, family):
    grid = review(user, "Ann")
    user.press("Right")
    before = list(grid.items), grid.current, grid.cell_rect(1).translated(grid.mapTo(user.window, grid.pos()))
    family.photo("late.jpg", (1, 10))
    user.press("F5")
    user.wait(user.page.more.isVisible)
    assert user.page.more.text() == "1 more"
    assert (grid.items, grid.current, grid.cell_rect(1).translated(grid.mapTo(user.window, grid.pos()))) == before
    user.press("Ctrl+M")
    assert user.faces("late")[0].id in grid.items


def test_less_sure_guesses_are_marked_and_left_out_of_accept_all(user):
    grid = review(user, "Ann")
    sure = list(grid.items)
    user.press("L")
    unsure = grid.items[len(sure) :]
    assert unsure and user.page.cells.doubtful == set(unsure)
    user.press("Shift+A")
    assert all(user.face(face).name == "Ann" for face in sure) and not any(user.face(face).name for face in unsure)


def test_the_panel_shows_the_tags_behind_a_suggestion_and_the_users_record(user):
    review(user, "Ann")
    why = user.page.why
    assert "built from" in why.reason.text() and why.sources[0].isVisible() and why.plot.curve
    assert user.face(user.library.guesses.sources(user.page.grid.current)[0]).name == "Ann"
    user.press("X", "A", "A", "A")
    assert why.record.text() == "You accepted 75% of 4 suggestions."
    user.push("99%")
    assert user.library.settings.read().precision == 0.99


def test_a_bulk_decision_is_undone_and_redone_after_a_restart(user):
    before = rows.decisions(user.library)
    count = len(review(user, "Ann").items)
    user.press("Shift+A")
    after = rows.decisions(user.library)
    user.restart()
    assert user.action("undo").text() == f"Undo: Accept {count} suggestions"
    user.press("Ctrl+Z")
    assert rows.decisions(user.library) == before != after
    user.restart()
    user.press("Ctrl+Shift+Z")
    assert rows.decisions(user.library) == after
