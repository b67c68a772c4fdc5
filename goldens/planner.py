"""What each database is told about the goldens' tables.

Without statistics SQLite expects about ten goldens in a dataset, and would walk a whole dataset to
find fifty ids. ANALYZE goes stale with every import, so the table's shape is stated once, as in
https://www.sqlite.org/lang_analyze.html#fixed_results_of_analyze
"""

from typing import Any

from django.db import connections

# Rows in all, then the rows that share each prefix of the index: (id) and (dataset, order).
STATISTICS = """
INSERT INTO sqlite_stat1
SELECT 'goldens_golden', name, IIF(origin = 'pk', '1000000 1', '1000000 50000 1')
FROM pragma_index_list('goldens_golden')
"""
# PostgreSQL compresses a row of over 2 kB, or moves its texts to another table, where a scan has
# to look up each. Ordinary goldens in Korean are that long. This keeps whole what fits in a page.
WHOLE_ROWS = "ALTER TABLE goldens_revision SET (toast_tuple_target = 8160)"
# A changed row that fits in its old page needs no new index entries. This leaves room for all of a
# page's goldens to change at once, and for a few more tags.
ROOM_TO_CHANGE = "ALTER TABLE goldens_golden SET (fillfactor = 45)"


def describe_goldens(*, using: str, **signal: Any) -> None:
    """After every migration, since remaking a table drops its statistics."""
    with connections[using].cursor() as cursor:
        if connections[using].vendor == "postgresql":
            cursor.execute(WHOLE_ROWS)
            cursor.execute(ROOM_TO_CHANGE)
        else:
            cursor.execute("ANALYZE sqlite_master")  # creates the table of statistics
            cursor.execute("DELETE FROM sqlite_stat1 WHERE tbl = 'goldens_golden'")
            cursor.execute(STATISTICS)
            cursor.execute("ANALYZE sqlite_master")  # reloads it
