"""Where records come from: a file, an HTTP service or a database."""

from adapters.records.file import RecordFile, open_records

__all__ = ["RecordFile", "open_records"]
