"""The count graph from FOLDER/kw.parquet and FOLDER/ln.parquet: `count_graph ENGINE FOLDER`.

DuckDB and Spark write FOLDER/edges.parquet. scipy writes nothing, and prints its totals.
"""

import os
import sys
from pathlib import Path

QUERY = Path(__file__).with_name("count_graph.sql").read_text()
TABLES = ("kw", "ln")
# The level that wordloom writes edges with.
FASTEST_ZSTD = "COMPRESSION zstd, COMPRESSION_LEVEL 1"


def with_duckdb(folder: Path) -> None:
    import duckdb

    database = duckdb.connect(config={"preserve_insertion_order": False, "temp_directory": str(folder / "spill")})
    for table in TABLES:
        database.read_parquet(str(folder / f"{table}.parquet")).create_view(table)
    database.execute(f"COPY ({QUERY}) TO '{folder}/edges.parquet' ({FASTEST_ZSTD})")


def with_spark(folder: Path) -> None:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    settings: dict[str, str | int | float | bool | None] = {
        "spark.driver.memory": f"{memory // 2 >> 20}m",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",
        "spark.local.dir": str(folder / "spill"),
        "spark.hadoop.parquet.compression.codec.zstd.level": 1,
        "spark.ui.enabled": False,
        "spark.sql.adaptive.enabled": False,
        "spark.sql.shuffle.partitions": 32 * (os.cpu_count() or 1),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    spark = SparkSession.Builder().master("local[*]").config(map=settings).getOrCreate()
    for table in TABLES:
        spark.read.parquet(str(folder / f"{table}.parquet")).createTempView(table)
    edges = spark.sql(QUERY.replace("/* CLUSTER BY id */", "CLUSTER BY id"))
    edges.write.parquet(str(folder / "edges.parquet"), compression="zstd")
    spark.stop()


def with_scipy(folder: Path) -> None:
    import numpy
    from pyarrow import compute, parquet
    from scipy import sparse

    keywords, links = (parquet.read_table(folder / f"{table}.parquet") for table in TABLES)
    urls, words = compute.unique(keywords["url"]), compute.unique(keywords["keyword"])

    def matrix(rows: object, columns: object, column_names: list[object]) -> sparse.csr_array:
        cells = compute.index_in(rows, urls), compute.index_in(columns, column_names)
        known = compute.and_(*map(compute.is_valid, cells))
        row, column = (numbers.filter(known).to_numpy() for numbers in cells)
        return sparse.csr_array((numpy.ones(len(row), numpy.int32), (row, column)), (len(urls), len(column_names)))

    own = matrix(keywords["url"], keywords["keyword"], words)
    own = own[:, own.sum(axis=0) >= 3]
    linked = matrix(links["source_url"], links["target_url"], urls)
    weights = own.T.tocsr() @ (own + (linked + linked.T) @ own)
    # The product is symmetric, and its diagonal is no edge.
    diagonal = weights.diagonal().astype(numpy.int64)
    print(
        (weights.nnz - numpy.count_nonzero(diagonal)) // 2, (weights.data.sum(dtype=numpy.int64) - diagonal.sum()) // 2
    )


if __name__ == "__main__":
    engine, place = sys.argv[1:]
    {"duckdb": with_duckdb, "spark": with_spark, "scipy": with_scipy}[engine](Path(place))
