import contextlib
import tempfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.common.box import Box
from phototagger.common.errors import NameTakenError, UserError
from phototagger.common.records import Search
from phototagger.library.library import Library
from tests.support.rows import catalogue, decisions, suggest


def states(library, *faces):
    return [face.state for _, face in sorted(library.faces.get(faces).items())]


def test_one_person_whatever_the_spelling(library):
    library.tagging.name({1: "Zoë", 4: "ZOE\u0308 ", 7: "Robert'); DROP TABLE tags;--"})
    assert [(p.name, p.faces) for p in library.people.all()] == [("Robert'); DROP TABLE tags;--", 1), ("Zoë", 2)]


def test_a_bad_face_refuses_the_whole_decision(library):
    before = decisions(library)
    with pytest.raises(UserError, match="no face 99"):
        library.tagging.name({1: "Ann", 99: "Ben"})
    assert decisions(library) == before


def test_decisions_overrule_guesses_at_once_and_undo_brings_them_back(library):
    library.tagging.name({1: "Ann"})
    suggest(library, 1, 2, 4, 5, 7)
    assert library.guesses.suggested(1) == [4, 5, 7]  # 2 shares a photo with Ann
    library.tagging.accept([4])
    library.tagging.reject([7])
    assert states(library, 4, 5, 7) == ["named", "unknown", "unknown"]
    assert library.guesses.reviewed() == (1, 1)
    suggest(library, 1, 7)  # a late answer from the recogniser
    assert library.guesses.suggested(1) == []
    library.journal.undo()
    library.journal.undo()
    assert library.guesses.suggested(1) == [4, 5, 7]


def test_accept_names_the_person_shown_though_the_guess_has_changed(library):
    library.tagging.name({1: "Ann", 2: "Ben"})
    suggest(library, 2, 4)
    library.tagging.accept([4], person_id=1)
    assert library.faces.get([4])[4].name == "Ann"


def test_rename_to_a_taken_name_changes_nothing_and_merge_moves_only_those_faces(library):
    library.tagging.name({1: "Ann", 4: "Anne", 7: "Ben"})
    with pytest.raises(NameTakenError):
        library.organising.rename(2, "ann")
    album = library.organising.save_album("Hers", Search(all_of=(2,)))
    library.organising.merge(2, 1)
    assert [(p.name, p.faces) for p in library.people.all()] == [("Ann", 2), ("Ben", 1)]
    assert library.photos.albums() == [(album, "Hers", Search(all_of=(1,)))]


def test_naming_a_face_replaces_the_tag_without_one(library):
    library.tagging.draw(1, None, "Ann")
    library.tagging.name({2: "Ann"})
    assert [face.id for face in library.faces.in_photo(1) if face.name] == [2]


def test_undo_survives_a_restart_and_a_new_decision_ends_redo(library):
    library.tagging.name({1: "Ann"})
    library.tagging.ignore([2, 3])
    with Library(library.options) as again:
        assert again.journal.undo() == "Ignore 2 faces"
        assert again.journal.labels() == ("Name 1 face “Ann”", "Ignore 2 faces")
        again.tagging.ignore([5])
        with pytest.raises(UserError, match="nothing to redo"):
            again.journal.redo()


def test_undo_keeps_a_person_whom_imports_have_named_since(library):
    library.tagging.name({1: "Ann"})
    library.exchange.adopt(4, "Ann")
    library.journal.undo()
    assert [face.name for face in library.faces.get([1, 4]).values()] == [None, "Ann"]


def test_a_step_that_imports_have_overtaken_does_not_bar_earlier_ones(library):
    library.tagging.name({1: "Ann"})
    library.organising.rename(1, "Anne")
    library.exchange.adopt(4, "Ann")
    with pytest.raises(UserError, match="imported since"):
        library.journal.undo()
    assert library.journal.undo() == "Name 1 face “Ann”"


FACES = st.lists(st.integers(1, 14), min_size=1, max_size=4, unique=True)
NAME, PERSON, PHOTO = st.sampled_from(["Ann", "ann", "Ben", "李"]), st.integers(1, 3), st.integers(1, 4)
BOX = st.builds(Box, st.floats(0, 0.7), st.floats(0, 0.7), st.floats(0.01, 0.3), st.floats(0.01, 0.3))
STEPS = {
    "tagging.name": [st.dictionaries(st.integers(1, 14), NAME, min_size=1, max_size=4)],
    "tagging.accept": [FACES, PERSON],
    "tagging.reject": [FACES, PERSON],
    **{f"tagging.{step}": [FACES] for step in ("unname", "ignore", "unignore", "remove", "stand_by")},
    "tagging.ignore_the_rest": [PHOTO],
    "tagging.take_theirs": [st.just(3)],
    "tagging.draw": [PHOTO, st.none() | BOX, NAME],
    "tagging.reshape": [st.integers(1, 12), BOX],
    "organising.rename": [PERSON, NAME],
    "organising.merge": [PERSON, PERSON],
    "organising.delete": [PERSON],
    "organising.hide": [PERSON, st.booleans()],
    "organising.set_birth": [PERSON, st.dates(max_value=date(2020, 1, 1))],
    "organising.set_cover": [PERSON, st.integers(1, 12)],
    "organising.save_album": [NAME, st.tuples(PERSON).map(Search)],
    "organising.delete_album": [st.integers(1, 2)],
    "journal.undo": [],
    "journal.redo": [],
}


@settings(max_examples=60)
@given(st.lists(st.one_of([st.tuples(st.just(name), *rest) for name, rest in STEPS.items()]), min_size=8, max_size=30))
def test_any_run_of_decisions_can_be_undone_and_redone_exactly(run):
    with tempfile.TemporaryDirectory() as home, catalogue(Path(home)) as library:
        library.exchange.adopt(1, "Ann")
        library.exchange.adopt(6, "Cleo")
        library.exchange.dispute(3, "Dev")
        suggest(library, 1, 4, 8, 12)
        start = decisions(library)
        for name, *arguments in run:
            part, method = name.split(".")
            with contextlib.suppress(UserError):
                getattr(getattr(library, part), method)(*arguments)
        end, steps = decisions(library), 0
        while library.journal.labels()[0]:
            library.journal.undo()
            steps += 1
        assert decisions(library) == start
        assert library.guesses.suggested(1) == [4, 8, 12]
        for _ in range(steps):
            library.journal.redo()
        assert decisions(library) == end


def test_answers_count_for_faces_that_were_on_screen_when_their_suggestion_was_withdrawn(library):
    library.tagging.name({1: "Ann"})
    ann = library.people.id_of("Ann")
    library.guesses.store((face, ann, 0.8, 0.9, False, [-1] * 7) for face in (4, 7, 10))
    library.tagging.accept([4, 7], ann, offered={4})
    library.tagging.reject([10], ann, offered={10})
    assert library.guesses.reviewed() == (1, 1)
