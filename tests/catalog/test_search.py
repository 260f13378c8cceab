from datetime import date

import pytest

from phototagger.common.records import Search

ANN, BEN = 1, 2


@pytest.fixture(autouse=True)
def tagged(library):
    library.tagging.name({1: "Ann", 2: "Ben", 4: "Ann", 7: "Ben"})
    library.tagging.ignore([5, 6])


@pytest.mark.parametrize(
    ("search", "photos"),
    [
        (Search(), [1, 2, 3, 4]),
        (Search(all_of=(ANN, BEN)), [1]),
        (Search(any_of=(ANN, BEN)), [1, 2, 3]),
        (Search(all_of=(BEN,), without=(ANN,)), [3]),
        (Search(all_of=(ANN,), only=True), [2]),
        (Search(unnamed=True), [1, 3, 4]),
        (Search(since=date(2020, 1, 2), until=date(2020, 1, 3)), [2, 3]),
        (Search(file_name="CAFE\u0301 3"), [3]),
        (Search(file_name="_"), []),
    ],
)
def test_filters(library, search, photos):
    assert library.photos.find(search, "oldest")[0] == photos
    assert [path.name for path in library.photos.paths(search)] == [f"Café {n}%.jpg" for n in photos]


def test_a_folder_takes_in_its_subfolders_but_not_its_namesakes(library):
    root = library.roots.all()[0].path
    assert library.photos.find(Search(folder=root.parent))[0] == [4, 3, 2, 1]
    assert library.photos.find(Search(folder=root / "odd"))[0] == [3, 1]
    assert library.photos.find(Search(folder=root / "od"))[0] == []


def test_an_album_keeps_every_part_of_its_search(library, tmp_path):
    search = Search((ANN,), (BEN,), (3,), True, date(2020, 1, 1), date(2021, 2, 3), tmp_path / "é", "x", True)
    library.organising.save_album("All", search)
    assert library.photos.albums()[0].search == search


def test_counts_leave_out_photos_that_have_left(library):
    assert library.faces.counts() == (4, 0, 12, 4, 0, 2, 2)
    library.files.remove([1])
    assert library.faces.counts() == (3, 0, 9, 2, 0, 2, 2)
    assert [(person.faces, person.cover) for person in library.people.all()] == [(1, 4), (1, 7)]
