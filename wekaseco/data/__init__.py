"""Tables, and what is done to them before any learning: choosing columns, and folds.

Stored pickles look for `Attribute`, `Header` and `Table` here.
"""

from wekaseco.data.arrays import Floats, Indexes, Mask
from wekaseco.data.table import DEFAULT_DATE_PATTERN, Attribute, Column, Header, Kind, Table
