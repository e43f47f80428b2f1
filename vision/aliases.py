"""Import paths and names of earlier releases. Each gives the very object that has the new name."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

MODULES = {
    "vision.grid.veils": "vision.grid.naming",
    "vision.faces": "vision.symbols",
    "vision.faces.cutting": "vision.symbols.cutting",
    "vision.faces.reader": "vision.symbols.reader",
    "vision.live": "vision.tracking",
    "vision.live.advice": "vision.tracking.advice",
    "vision.live.backdrop": "vision.tracking.background",
    "vision.live.bumps": "vision.tracking.bumps",
    "vision.live.cells": "vision.tracking.cells",
    "vision.live.evidence": "vision.tracking.patches",
    "vision.live.intruders": "vision.tracking.changes",
    "vision.live.ledger": "vision.tracking.identities",
    "vision.live.looking": "vision.tracking.searching",
    "vision.live.moment": "vision.tracking.frame",
    "vision.live.outlines": "vision.tracking.geometry",
    "vision.live.survey": "vision.tracking.update",
    "vision.live.tracker": "vision.tracking.tracker",
    "vision.live.tracks": "vision.tracking.tracks",
}
"""Old path to new."""

NAMES = {
    "vision.faces": {"FaceReader": "SymbolReader"},
    "vision.faces.reader": {"FaceReader": "SymbolReader"},
    "vision.live.backdrop": {"Backdrop": "Background"},
    "vision.live.ledger": {"Ledger": "Identities"},
    "vision.live.looking": {"Lookout": "Searcher"},
    "vision.live.moment": {"Moment": "Frame"},
    "vision.live.survey": {"Survey": "Update"},
}
"""By old path: old name to new."""


class _Aliases:
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ModuleType(spec.name)

    def exec_module(self, stand_in: ModuleType) -> None:
        old_path = stand_in.__name__
        sys.modules[old_path] = module = importlib.import_module(MODULES[old_path])
        vars(module).update(
            {old: vars(module)[new] for old, new in NAMES.get(old_path, {}).items()}
        )


def install() -> None:
    """From now on the old paths can be imported. Nothing is loaded until one is."""
    sys.meta_path.insert(0, _Aliases())
