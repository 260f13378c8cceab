import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso

from phototagger.recognition.lasrc import AS_PRINTED, Lasrc, Pseudoinverse, Settings, concentration, minimise_l1
from phototagger.recognition.ranking import unit
from phototagger.recognition.rivals import FullSrc
from phototagger.recognition.verification import verify
from tests.recognition.libraries import descriptors


def directions(seed, *shape):
    return unit(np.random.default_rng(seed).standard_normal(shape, np.float32))


@pytest.mark.parametrize("count", [20, 300])
def test_without_a_ridge_the_coefficients_are_those_of_numpys_pseudoinverse(count):
    atoms, faces = directions(0, count, 64), directions(1, 5, 64)
    coefficients = Pseudoinverse(atoms, 0).probes(faces) @ atoms.T
    np.testing.assert_allclose(coefficients, faces @ np.linalg.pinv(atoms), atol=2e-3)


@given(st.integers(0, 40), st.integers(0, 100), st.integers(0, 100))
def test_adding_and_removing_tags_gives_what_a_full_retrain_does(kept, added, removed):
    atoms, faces = directions(2, kept + added + removed, 32), directions(3, 4, 32)
    updated = Pseudoinverse(atoms[added:], 1)
    updated.change(atoms[:added], atoms[added + kept :])
    np.testing.assert_allclose(updated.probes(faces), Pseudoinverse(atoms[: added + kept], 1).probes(faces), atol=1e-5)


@pytest.mark.parametrize("non_negative", [False, True])
@pytest.mark.parametrize("sparsity", [0.01, 0.1])
def test_the_batched_solver_agrees_with_scikit_learns_lasso(non_negative, sparsity):
    vectors = descriptors([10] * 10)[0]
    chosen = np.random.default_rng(0).permutation(100).reshape(4, 25)
    dictionaries, faces = vectors[chosen[:, 1:]], vectors[chosen[:, 0]]
    codes = minimise_l1(dictionaries, faces, Settings(24, sparsity, 0, non_negative, 1000))
    lasso = Lasso(sparsity / 128, fit_intercept=False, positive=non_negative, tol=1e-9, max_iter=10_000)
    for dictionary, face, code in zip(dictionaries, faces, codes, strict=True):
        np.testing.assert_allclose(code, lasso.fit(np.float64(dictionary.T), face).coef_, atol=2e-4)
    assert 0 < np.count_nonzero(codes) < codes.size


def test_sci_is_zero_for_an_even_spread_and_one_for_a_single_class():
    assert concentration(np.float32([0.25, 0.625, 1]), 4).tolist() == [0, 0.5, 1]


def test_as_printed_it_names_friends_as_full_src_does_and_gives_strangers_a_low_sci():
    vectors, person = descriptors([12] * 24)
    is_tag = (person <= 20) & (np.arange(len(person)) % 12 < 10)
    asked, is_friend = vectors[~is_tag], person[~is_tag] <= 20
    names, sci = Lasrc(vectors[is_tag], person[is_tag], AS_PRINTED).classify(asked)
    assert (names == person[~is_tag])[is_friend].all()
    assert (names[is_friend] == FullSrc(vectors[is_tag], person[is_tag]).classify(asked[is_friend])[0]).all()
    assert np.median(sci[is_friend]) > 2 * np.median(sci[~is_friend])


def test_verification_tells_pairs_of_one_person_from_pairs_of_two():
    vectors = descriptors([2] * 320)[0]
    first, second, others = vectors[:40:2], vectors[1:40:2], vectors[40:]
    assert verify(first, second, others).min() > verify(first, np.roll(second, 1, axis=0), others).max()
