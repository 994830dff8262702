"""The paper's experiments as we measured them, beside its published figures."""

from analysis.results.measured import SHIPPED_RUNS, Measured, has_summary, own_runs, read
from analysis.results.summary import summarise

__all__ = ["SHIPPED_RUNS", "Measured", "has_summary", "own_runs", "read", "summarise"]
