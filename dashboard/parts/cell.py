"""Choosing a cell of a confusion matrix by its labels, which the URL keeps."""

import pandas as pd
import streamlit as st

from analysis.stored import commonest_cells


def chosen_cell(matrix: pd.DataFrame) -> tuple[str, str]:
    """The gold and the predicted label. What is not chosen stands for the commonest confusion."""
    cells = commonest_cells(matrix)
    for place, name in enumerate(("gold", "predicted")):
        hint = f"{cells[0][place]} (commonest)"
        label = st.selectbox(
            name.title(), list(matrix.index), None, key=name, placeholder=hint, bind="query-params", width=200
        )
        cells = [cell for cell in cells if label in (None, cell[place])]
    return cells[0]
