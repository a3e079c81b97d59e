"""Has numba-cuda keep each kernel's Python lines, and then runs the sitecustomize that this hides."""

from __future__ import annotations

import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any


def keep_lines(dispatcher: Any) -> None:
    construct = dispatcher.CUDADispatcher.__init__

    def construct_with_lines(self: Any, function: Any, targetoptions: dict[str, Any], *rest: Any, **named: Any) -> None:
        if not targetoptions.get("debug"):
            targetoptions["lineinfo"] = True
        construct(self, function, targetoptions, *rest, **named)

    dispatcher.CUDADispatcher.__init__ = construct_with_lines


class AfterDispatcher(importlib.abc.MetaPathFinder):
    """Finds nothing itself. It acts at the first import after the dispatcher exists, so before any kernel."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        dispatcher = sys.modules.get("numba.cuda.dispatcher")
        if hasattr(dispatcher, "CUDADispatcher") and self in sys.meta_path:
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            keep_lines(dispatcher)


def run_hidden() -> None:
    own = Path(__file__).parent
    others = [folder for folder in sys.path if Path(folder) != own]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden is not None and hidden.loader is not None:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(hidden)
        hidden.loader.exec_module(module)


sys.meta_path.insert(0, AfterDispatcher())
run_hidden()
