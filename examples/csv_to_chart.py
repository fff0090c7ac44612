"""From a CSV with a date and a country to a chart. Run it in an empty folder, with wordloom's wheel installed."""

from pathlib import Path

import wordloom

store = wordloom.Store("store")
store.run("import", Path(__file__).with_name("dispatches.csv"))
store.run("extract")

by_month = store.frequency("drought", "harvest", "strike", by="month", output="chart.svg")
print(f"chart.svg shows {by_month.num_rows} figures")

for row in store.keyness("country = 'Norway'", n=6).to_pylist():
    print(f"{row['word']:12}{row['uses']:5} uses in Norway, and {row['other_uses']} elsewhere")
