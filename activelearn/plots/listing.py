"""Show the package's real source in a notebook."""

import inspect
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Listing:
    """Python source that a notebook shows with highlighting."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return f"````python\n{self.text}````"


def source(function: Any) -> Listing:
    """The source of a function or class, with the first paragraph of its docstring.

    Parameters
    ----------
    function : function or class
        What to show. Its file is read now, so the listing is never out of date.

    Returns
    -------
    Listing
        The code, which a notebook highlights. Its `text` is the plain string.

    Examples
    --------
    >>> "def cal(" in al.plots.source(al.cal).text
    True
    """
    text = inspect.getsource(function)
    before, *quoted = text.split('"""', 2)
    if len(quoted) == 2 and before.rstrip("r \n").endswith(":"):  # or it is no docstring
        text = '"""'.join([before, quoted[0].partition("\n\n")[0], quoted[1]])
    return Listing(text)
