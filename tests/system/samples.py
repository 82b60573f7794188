"""Bad input that both protocol versions must refuse."""

# Well-formed. A test room draws it once in a billion.
UNUSED_CODE = "ZZZZ22"

# As they stand in a path. The last two upper-case to valid codes: sharp s to SS, and long s to S.
BAD_CODES = (
    *("ABC23", "ABC2345", "ABC230", "ABCO23", "ABC123", "ABCI23", "ABC%20234", "%20", "A" * 3000),
    *("ABC.23", "*", "%3E", "ABC23%00", "ABC%0D%0A234", "%FF%FE", "ABC2%C3%9F", "ABC23%C5%BF"),
)

# Both ends of each forbidden range, and values that are not text.
BAD_TEXTS = (
    *(f"a{char}b" for char in "\x00\t\n\x1f\x7f\x9f\u061c\u200e\u200f\u202a\u202e\u2066\u2069"),
    *("a\ud800", "\udfffb", 7, True, ["a"], {"a": 1}),
)

NOT_FRAMES = (
    *("", " ", "hello", "{", "{}", "[]", "null", "1", '"HELLO"', "{'v':1}", "\x00", '{"v":NaN}', "{}{}"),
    *("[" * 4000, '{"a":' * 600 + "1" + "}" * 600, "9" * 4000, '{"v":1e999}', '{"\\ud800":1}'),
)


def padded(text, size):
    return text + " " * (size - len(text.encode()))
