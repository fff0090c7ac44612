"""The installed wheel. `scripts/test-wheel.sh` runs this in an empty folder, after the example."""

import subprocess
import sys
import unittest
from pathlib import Path

import pandas
import polars
import wordloom

store = wordloom.Store("store", quiet=True)


class Module(unittest.TestCase):
    def test_the_example_drew_three_words_in_six_months(self):
        self.assertEqual(Path("chart.svg").read_text().count('class="point"'), 18)

    def test_pandas_and_polars_take_a_table_with_its_types(self):
        lines = store.concordance("drought")
        self.assertEqual(lines.num_rows, store.frequency("drought")["uses"][0].as_py())
        self.assertGreater(lines.num_rows, 50)
        self.assertEqual(polars.from_arrow(lines)["published"].dt.year().unique().to_list(), [2026])
        self.assertIsInstance(lines.to_pandas()["published"].dtype, pandas.DatetimeTZDtype)

    def test_keyword_arguments_are_flags(self):
        self.assertEqual(store.collocates("drought", n=3, side="left", content_words=True, where=None).num_rows, 3)
        query = "-- A comment first\nSELECT uses FROM frequency('drought', where => 'country = ''Kenya''')"
        self.assertEqual(store.sql(query)["uses"], store.frequency("drought", where="country = 'Kenya'")["uses"])
        self.assertIn("documents", store.table("status")["table"].to_pylist())

    def test_a_search_may_be_for_the_name_of_its_subcommand(self):
        self.assertEqual(store.search("drought", n=3, plain=True)["rank"].to_pylist(), [1, 2, 3])
        self.assertEqual(store.search("eval").num_rows, 0)

    def test_a_script_that_ends_right_after_a_table_exits_cleanly(self):
        script = "import wordloom; wordloom.Store('store').sql('SELECT 1 AS a, 2 AS b, 3 AS c')"
        self.assertEqual({subprocess.call([sys.executable, "-c", script]) for _ in range(20)}, {0})

    def test_a_wrong_call_raises_its_message(self):
        with self.assertRaisesRegex(wordloom.Error, "^no document has a field `contry`. Did you mean") as raised:
            store.frequency("drought", by="contry")
        self.assertEqual(raised.exception.status, 2)


unittest.main()
