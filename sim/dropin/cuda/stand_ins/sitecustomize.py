"""Has numba-cuda keep each kernel's Python lines, and then runs the sitecustomize that this hides."""

from __future__ import annotations

import contextlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any


def keep_lines(dispatcher: Any) -> None:
    compile_function = dispatcher.compile_cuda

    def compile_with_lines(*arguments: Any, **options: Any) -> Any:
        if not options.get("debug") and not options.get("lineinfo"):
            # Numba cannot describe an array of no elements, and such a function goes without lines.
            with contextlib.suppress(ZeroDivisionError):
                return compile_function(*arguments, **{**options, "lineinfo": True})
        return compile_function(*arguments, **options)

    dispatcher.compile_cuda = compile_with_lines


def link_with_lines(library: Any) -> None:
    """nvJitLink cannot join Numba's lines to other LTO IR. So PTX is linked, or if a file is only IR, the lines go."""
    link, show_linked = library.get_cubin, library.__dict__.get("get_lto_ptx")

    def drop_lines(self: Any) -> None:
        self._llvm_strs = [text.replace('"Debug Info Version"', '"unused"') for text in self.llvm_strs]

    def show_without_lines(self: Any, cc: Any = None) -> Any:
        drop_lines(self)
        return show_linked(self, cc)

    def link_what_can_be(self: Any, cc: Any = None) -> Any:
        if not getattr(self, "_lto", False) or not self._linking_files:  # Numba's own older target has no LTO
            return link(self, cc)
        if any(
            str(getattr(file, "name", file)).endswith((".ltoir", ".o", ".a", ".fatbin")) for file in self._linking_files
        ):
            drop_lines(self)
            return link(self, cc)
        self._lto = False
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The CUDA driver version is older")  # it reads newer PTX too
                return link(self, cc)
        finally:
            self._lto = True

    library.get_cubin, library.get_lto_ptx = link_what_can_be, show_without_lines


class AfterDispatcher(importlib.abc.MetaPathFinder):
    """Finds nothing itself. It acts at the first import after the dispatcher exists, so before any kernel."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        dispatcher = sys.modules.get("numba.cuda.dispatcher")
        if hasattr(dispatcher, "CUDADispatcher") and self in sys.meta_path:
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            keep_lines(dispatcher)
            link_with_lines(importlib.import_module("numba.cuda.codegen").CUDACodeLibrary)


def run_hidden() -> None:
    own = Path(__file__).parent
    others = [folder for folder in sys.path if Path(folder) != own]
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if hidden is not None and hidden.loader is not None:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(hidden)
        hidden.loader.exec_module(module)


sys.meta_path.insert(0, AfterDispatcher())
run_hidden()
