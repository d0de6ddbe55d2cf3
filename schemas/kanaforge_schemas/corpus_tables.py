"""The tables about a build itself: the input that it could not use, and its tasks."""

import pyarrow as pa

from kanaforge_schemas.table import Column, Table

REJECTED_RECORDS = Table(
    "reports/rejected_records",
    "The records of the input that could not be read, and were set aside.",
    (
        Column("source", pa.string(), "Name of the source."),
        Column("path", pa.string(), "The input file."),
        Column("member", pa.string(), "The file within it, for a zip archive; otherwise empty."),
        Column("line", pa.int64(), "Where the record starts in the decompressed text, from 1."),
        Column("cause", pa.string(), "What is wrong with the record."),
        Column("excerpt", pa.string(), "Its first 200 characters."),
    ),
)

TASKS = Table(
    "reports/tasks",
    "The build's tasks, but for those that write the manifest and publish.",
    (
        Column("step", pa.string(), "The stage and the function, as `count/count_partition`."),
        Column("after", pa.list_(pa.string()), "The steps whose results this one takes."),
        Column("started", pa.float64(), "Seconds since 1970, by its worker's clock."),
        Column("seconds", pa.float64(), "Wall time."),
        Column("cpu_seconds", pa.float64(), "CPU time of its process."),
        Column("peak_bytes", pa.int64(), "The most resident memory of its process meanwhile."),
    ),
)
