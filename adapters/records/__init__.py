"""Where records come from: a file, an HTTP service or a database."""

from adapters.records.files.opening import open_records, samples_of
from adapters.records.index import RecordFile

__all__ = ["RecordFile", "open_records", "samples_of"]
