"""Tables of results, as Markdown and JSON."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .workshop import Workshop


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    method: str = ""
    #: The unrounded numbers behind the rows.
    figures: dict[str, Any] = field(default_factory=dict)

    def markdown(self) -> str:
        head = f"| {' | '.join(self.columns)} |\n|{'---|' * len(self.columns)}"
        cells = ([cell.replace("|", "\\|") for cell in row] for row in self.rows)
        body = "\n".join(f"| {' | '.join(row)} |" for row in cells)
        return f"### {self.title}\n\n{head}\n{body}\n\n{self.method}".rstrip() + "\n"


def duration(seconds: float) -> str:
    for unit, size in ("µs", 1e-6), ("ms", 1e-3):
        if seconds < 999 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s" if seconds < 999 else f"{seconds:,.0f} s"


def size(count: float) -> str:
    if count < 999e3:
        return f"{count / 1e3:.3g} kB"
    return f"{count / 1e6:.3g} MB" if count < 999e6 else f"{count / 1e9:.3g} GB"


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.1f}×"


def record(
    shop: Workshop,
    measure: Callable[[Workshop], list[Table]],
    part: str,
    item: str,
    order: list[str],
    machine: str,
) -> None:
    """Measures and prints one item, and puts it among the part's saved items."""
    start = time.perf_counter()
    tables = measure(shop)
    markdown = "\n".join(table.markdown() for table in tables)
    print(markdown, flush=True)
    print(f"{part}.{item} took {duration(time.perf_counter() - start)}\n", file=sys.stderr)

    path = shop.output / f"{part}.json"
    saved = json.loads(path.read_text()) if path.exists() else {}
    figures = {table.title: table.figures for table in tables}
    saved[item] = {"machine": machine, "figures": figures, "markdown": markdown}
    path.write_text(json.dumps(saved, indent=1) + "\n")

    pieces, stated = [], None
    for entry in (saved[name] for name in order if name in saved):
        if entry["machine"] != stated:
            stated = entry["machine"]
            pieces.append(f"{stated}\n")
        pieces.append(entry["markdown"])
    path.with_suffix(".md").write_text("\n".join(pieces))
