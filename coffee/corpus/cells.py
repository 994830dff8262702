"""Values from JSON and spreadsheets, as text."""

import math


def cell_text(value: object) -> str:
    """Missing values are empty, and the 3.0 that a spreadsheet or pandas makes of 3 is "3" again."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # JSON can hold half an emoji, which nothing downstream could print or store.
    return str(value).encode(errors="replace").decode()
