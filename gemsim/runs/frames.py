"""From stored parts to pandas."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from gemsim.errors import GemsimError

if TYPE_CHECKING:
    import pandas as pd


def to_frame(parts: Sequence[Any]) -> "pd.DataFrame":
    """One DataFrame from Arrow tables. Names become categories: those that occur, sorted."""
    try:
        table = pa.concat_tables(parts)
    except pa.ArrowInvalid:
        raise GemsimError("The run's parts have different columns, so one is foreign.") from None
    frame: pd.DataFrame = table.to_pandas()
    for name in frame.select_dtypes("category"):
        column = frame[name].cat
        occurs = np.zeros(len(column.categories) + 1, bool)  # The last is for nulls, coded -1.
        occurs[column.codes] = True
        frame[name] = column.set_categories(column.categories[occurs[:-1]].sort_values())
    return frame
