"""Files to take away, as bytes. This much loads no pandas; `predictions`, `frames` and `conllu` do."""

from analysis.export.rows import Format, Row, encode, read_rows

__all__ = ["Format", "Row", "encode", "read_rows"]
