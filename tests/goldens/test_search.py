"""Search must agree with one plain rule, so that it gives the same on SQLite and PostgreSQL."""

import random
import unicodedata

from tests.clients import ok
from tests.factories import add_goldens

# Letters whose case or form differs, and what LIKE or a regular expression would read as syntax.
PIECES = [
    *"aAzZéÉßẞİıΣςЖж한글😀%_\\.*[]()^$|+?{}-#&~'\" \n\t",
    "ss",
    "e\u0301",
    "\u1112\u1161\u11ab",
]


def plain(text):
    return unicodedata.normalize("NFC", text.casefold())


def test_search_finds_exactly_the_goldens_that_hold_the_text(api, dataset):
    draw = random.Random(0)
    texts = ["".join(draw.choices(PIECES, k=12)) for _ in range(100)]
    add_goldens(dataset, *({"input": f"{n}", "expected_output": t} for n, t in enumerate(texts)))
    path = f"/datasets/{dataset.pk}"
    terms = [*PIECES, *(text[3:6].swapcase() for text in texts[:30])]

    def check():
        for term in filter(None, map(str.strip, terms)):
            found = ok(api.get(f"{path}/goldens", search=term, page_size=200))["results"]
            expected = [text for text in texts if plain(term) in plain(text)]
            assert [golden["expected_output"] for golden in found] == expected, term

    check()
    # Once a column has been removed, search takes another path.
    add_goldens(dataset, {"input": "0", "custom_columns": {"gone": "".join(PIECES)}})
    dataset.refresh_from_db()
    ok(api.delete(f"{path}/columns/{dataset.columns[0]['id']}"), 204)
    check()


def test_a_removed_column_hides_only_its_own_values(api, dataset):
    add_goldens(
        dataset,
        {"input": "word before", "custom_columns": {"gone": "word"}},
        {"input": "only there", "custom_columns": {"gone": "word", "kept": "other"}},
        {"input": "after", "custom_columns": {"gone": "word", "kept": "word"}},
        {"input": "word without"},
    )
    dataset.refresh_from_db()
    path = f"/datasets/{dataset.pk}"
    ok(api.delete(f"{path}/columns/{dataset.columns[0]['id']}"), 204)
    found = ok(api.get(f"{path}/goldens", search="word"))["results"]
    assert [golden["input"] for golden in found] == ["word before", "after", "word without"]
