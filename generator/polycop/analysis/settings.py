"""What the user asked for."""

from collections.abc import Sequence
from typing import Literal

from polycop.tables.options import Reading

#: As the value of `group`, `time` or `log`, this turns the automatic choice off.
NONE = "none"


class Settings(Reading, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options of `polycop report`. An ejected report keeps them in a JSON file."""

    file: str
    target: str
    #: The text of a report ejected at format 1 says that it uses the complete rows as they are,
    #: and takes them to be independent. Its study must do just that.
    format: Literal[1, 2] = 1
    task: Literal["regression", "classification", "binary", "multiclass"] | None = None
    positive: str | None = None
    group: str | None = None
    time: str | None = None
    log: Sequence[str] = ()
