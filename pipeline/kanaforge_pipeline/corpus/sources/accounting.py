"""The manifest's account of what each source held, and what became of it.

Tasks count fates under keys such as `sentences.kept` and `sentences.hole`: a unit and a fate.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

UNITS = ("files", "documents", "sentences")


def account_of(fate_counts: Mapping[str, int]) -> dict[str, Any]:
    """For each unit: `read`, `kept`, and `dropped` by reason."""
    account = {}
    for unit in UNITS:
        fates = {
            key.partition(".")[2]: count
            for key, count in sorted(fate_counts.items())
            if key.startswith(f"{unit}.") and count
        }
        read = sum(fates.values())
        account[unit] = {"read": read, "kept": fates.pop("kept", 0), "dropped": fates}
    return account


def with_dropped(account: Mapping[str, Any], dropped: Mapping[str, int]) -> dict[str, Any]:
    """One unit's account, after a later stage has dropped some of what was kept."""
    return {
        **account,
        "kept": account["kept"] - sum(dropped.values()),
        "dropped": dict(Counter(account["dropped"]) + Counter(dropped)),
    }
