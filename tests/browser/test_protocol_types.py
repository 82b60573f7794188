from scripts.protocol_schema import GENERATED, typescript


def test_committed_types_match_the_models():
    assert GENERATED.read_text(encoding="utf-8") == typescript(), "The types are stale: run `make types`."
