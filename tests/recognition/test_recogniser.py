import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.recognition.evidence import NOBODY
from phototagger.recognition.neighbours import Index
from phototagger.recognition.ranking import carry_on, unit
from phototagger.recognition.recogniser import Recogniser
from tests.recognition.libraries import as_faces, decided, descriptors, first_tags


def suggestions(faces, decisions, precision=0.95):
    """For every row, the suggested person or NOBODY."""
    guesses, names = Recogniser(faces, "neural").suggest(decisions, precision), np.full(len(faces), NOBODY)
    names[guesses.rows[guesses.suggested]] = guesses.person[guesses.suggested]
    return names


@pytest.mark.parametrize(
    ("friends", "tags", "strangers"), [(1, 1, 0), (1, 1, 600), (1, 500, 50), (3, 1, 3), (40, 3, 300), (1000, 1, 100)]
)
def test_friends_are_suggested_and_strangers_are_not(friends, tags, strangers):
    vectors, person = descriptors([tags + (3 if friends > 100 else 12)] * friends + [2] * strangers)
    given_tags = first_tags(person, range(1, friends + 1), tags)
    names = suggestions(as_faces(vectors), decided(given_tags))
    assert (names == person)[names > 0].mean() >= 0.95
    assert (names == person)[(person <= friends) & (given_tags < 0)].mean() >= 0.8


def test_a_stricter_precision_suggests_a_subset():
    vectors, person = descriptors([12] * 40, noise=1.3)
    faces, decisions = as_faces(vectors), decided(first_tags(person, range(1, 11), 2))
    loose, usual, strict = (set(np.flatnonzero(suggestions(faces, decisions, p) > 0)) for p in (0.9, 0.95, 0.99))
    assert strict < usual <= loose


def test_a_name_is_carried_through_untagged_faces_to_the_same_child_years_later():
    crowd = descriptors([3] * 400)[0]
    young, old = descriptors([1, 1], seed=1)[0]
    years = np.linspace(0, np.pi / 2, 20)[:, None]
    noise = unit(np.random.default_rng(0).standard_normal((20, 128), np.float32))
    life = unit(np.float32(np.cos(years) * young + np.sin(years) * old + 0.75 * noise))
    assert life[0] @ life[-1] < 0.2  # no nearer than a stranger

    def confidence_in_the_last(faces):
        tags = np.r_[1, np.full(len(faces) - 1 + len(crowd), NOBODY)]
        guesses = Recogniser(as_faces(np.vstack([faces, crowd])), "neural").suggest(decided(tags), 0.95)
        return guesses.confidence[len(faces) - 2]

    assert confidence_in_the_last(life) > 0.5 > 0.01 > confidence_in_the_last(life[[0, -1]])


@pytest.fixture
def circle():
    """Ten faces each of 30 people. Rows 0 and 1 are tagged as person 1, and 10 and 11 as person 2."""
    vectors, person = descriptors([10] * 30)
    return vectors, first_tags(person, [1, 2], 2)


def test_a_name_is_in_a_photo_once_at_most(circle):
    vectors, tags = circle
    photo = np.arange(len(tags))
    photo[2], photo[4] = 0, 3
    names = suggestions(as_faces(vectors, photo=photo), decided(tags, present=np.array([[5, 1]])))
    assert names[2] == names[5] == NOBODY and sorted(names[3:5]) == [NOBODY, 1] and names[6] == 1


def test_nobody_is_suggested_before_their_birth(circle):
    vectors, tags = circle
    taken = np.full(len(tags), np.nan)
    taken[2:4] = 999, 2000
    assert suggestions(as_faces(vectors, taken=taken), decided(tags, births={1: 1000}))[2:5].tolist() == [NOBODY, 1, 1]


@pytest.mark.parametrize("decision", [{"rejections": np.array([[290, 1]])}, {"ignored": [290]}])
def test_rejecting_or_ignoring_a_look_alike_keeps_their_other_faces_out(circle, decision):
    vectors, tags = circle
    vectors[290:] = unit(1.3 * vectors[290:] + unit(vectors[:10].sum(axis=0)))
    assert (suggestions(as_faces(vectors), decided(tags))[291:] == 1).any()
    names = suggestions(as_faces(vectors), decided(tags, **decision))
    assert (names[290:] == NOBODY).all() and (names[2:10] == 1).mean() > 0.7


def test_a_run_of_rejections_raises_the_bar(circle):
    vectors, tags = circle
    recogniser, reviews = Recogniser(as_faces(vectors), "neural"), np.tile([299, 0.97, 0], (30, 1))
    before, after = (recogniser.suggest(decided(tags, reviews=some), 0.95) for some in (reviews[:0], reviews))
    assert after.suggested.sum() < before.suggested.sum()


def test_thousands_of_answers_that_keep_the_promise_do_not_raise_the_bar(circle):
    vectors, tags = circle
    reviews = np.repeat([[299, 0.97, 1], [299, 0.97, 0]], [19_400, 600], axis=0)
    faces = as_faces(vectors)
    assert (suggestions(faces, decided(tags, reviews=reviews)) == suggestions(faces, decided(tags))).all()


def test_a_tag_on_a_poor_face_does_not_mislead(circle):
    vectors, tags = circle
    quality, tags[290] = np.ones(len(tags), np.float32), 1
    quality[290] = 0.1
    assert (suggestions(as_faces(vectors, quality=quality), decided(tags))[291:] == NOBODY).all()


def test_suggestions_never_train(circle):
    vectors, tags = circle
    recogniser = Recogniser(as_faces(vectors), "neural")
    first, second = (recogniser.suggest(decided(tags), 0.95) for _ in range(2))
    np.testing.assert_allclose(first.confidence, second.confidence)
    assert set(first.sources.ravel()) <= {-1, *np.flatnonzero(tags > 0)}


def test_a_quick_update_finds_a_new_persons_faces(circle):
    vectors, tags = circle
    recogniser = Recogniser(as_faces(vectors), "neural")
    recogniser.suggest(decided(tags), 0.95)
    tags[50] = 6
    changed = recogniser.update(decided(tags), 0.95)
    assert changed.rows[changed.suggested & (changed.person == 6)].tolist() == list(range(51, 60))


def test_wrong_tags_and_a_person_under_two_names_are_listed():
    vectors, person = descriptors([10] * 30)
    tags = first_tags(person, range(1, 11), 5)
    tags[[15, 295]] = 1, 3
    recogniser = Recogniser(as_faces(vectors), "neural")
    recogniser.suggest(decided(tags), 0.95)
    assert sorted(recogniser.doubts()) == [(15, 2), (295, NOBODY)]
    assert not recogniser.lookalike_people()
    tags[95:100] = 77
    recogniser.suggest(decided(tags), 0.95)
    assert [pair[:2] for pair in recogniser.lookalike_people()] == [(10, 77)]


def test_groups_are_pure_and_the_largest_comes_first():
    vectors, person = descriptors([5, 40, 12, 20] + [1] * 200)
    recogniser = Recogniser(as_faces(vectors), "neural")
    recogniser.suggest(decided(np.full(len(person), NOBODY)), 0.95)
    groups = recogniser.groups()
    assert [set(person[rows]) for rows in groups] == [{2}, {4}, {3}, {1}] and sum(map(len, groups)) >= 73


@settings(max_examples=40)
@given(st.integers(0, 30), st.integers(0, 10**6), st.sampled_from(["neural", "classic"]))
def test_any_small_library_gets_sound_answers(count, seed, engine):
    random = np.random.default_rng(seed)
    vectors = descriptors([4] * 5, seed)[0][random.integers(20, size=count)]
    faces = as_faces(vectors, quality=random.random(count, np.float32), photo=random.integers(12, size=count))
    tags = random.choice([NOBODY, NOBODY, NOBODY, 1, 2], count)
    rejections = np.array([[row, 1] for row in np.flatnonzero(tags != 1)[::3]], np.int64).reshape(-1, 2)
    decisions = decided(tags, np.flatnonzero(tags < 0)[::5], rejections=rejections)
    recogniser = Recogniser(faces, engine)
    guesses = recogniser.suggest(decisions, 0.95)
    assert guesses.rows.tolist() == np.flatnonzero(decisions.undecided).tolist()
    assert ((guesses.confidence >= 0) & (guesses.confidence <= 1)).all()
    assert not np.isin(guesses.rows[guesses.person == 1], rejections[:, 0]).any()
    guessed = [(faces.photo[row], name) for row, name in zip(guesses.rows, guesses.person, strict=True) if name > 0]
    assert len(set(guessed)) == len(guessed) and set(guessed).isdisjoint(zip(faces.photo, tags, strict=True))
    assert all(len(set(faces.photo[rows])) == len(rows) for rows in recogniser.groups())


def test_the_index_of_a_large_library_finds_nearly_every_nearest_face():
    vectors = descriptors([20] * 600)[0]
    rows, everyone = np.arange(0, len(vectors), 40), np.arange(len(vectors))
    found = Index(vectors, carry_on).search(rows, vectors[rows], everyone, vectors, 2)[0]
    assert (found == np.argsort(-(vectors[rows] @ vectors.T), axis=1)[:, :2]).mean() > 0.9


def test_where_each_persons_faces_are_very_alike_a_name_does_not_leak_to_a_look_alike():
    vectors, person = descriptors([5] * 40, noise=0.4)
    vectors[5:10] = unit(vectors[5:10] + 0.55 * unit(vectors[:5].sum(axis=0)))
    names = suggestions(as_faces(vectors), decided(first_tags(person, [1, 3, 4, 5], 1)))
    assert (names[1:5] == 1).all() and (names[5:10] == NOBODY).all()
