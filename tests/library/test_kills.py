from tests.benchmarks.kills import survive


def test_kills_during_indexing_tagging_and_export_lose_nothing(tmp_path):
    assert survive(tmp_path, 6) == {"index": 2, "tag": 2, "export": 2}
