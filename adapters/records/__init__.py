"""Where records come from."""

from adapters.records.file import RecordFile, open_records

__all__ = ["RecordFile", "open_records"]
