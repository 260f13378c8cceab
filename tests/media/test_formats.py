from phototagger.media.formats import Kind, kind_of


def test_kinds_by_extension_in_any_case():
    names = "a.b.JPG", "a.Cr3", "a.MOV", "a.jpg.xmp", "jpg"
    assert [kind_of(name) for name in names] == [Kind.PHOTO, Kind.RAW, Kind.VIDEO, None, None]
