"""What one step leaves for the next. It holds no secret."""
from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from inputs import Inputs


@dataclass
class State:
    inputs: Inputs
    exit_status: int | None = None
    # The JSON output of `unskip sweep`.
    sweep: Any = None

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(path: Path) -> State:
        values = json.loads(path.read_text())
        return State(Inputs(**values.pop("inputs")), **values)
