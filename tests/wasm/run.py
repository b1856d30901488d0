"""Runs the module that count.rs builds, and checks it against the published figures: `run.py FILE.wasm`."""

import sys
import time
from collections.abc import Callable

import wasmtime


def stand_in(name: str) -> Callable[..., float | int | None]:
    """The library asks JavaScript only for the time. Any other handle that it asks for is never used."""
    if name.startswith("__wbg_now_"):
        return lambda *_: 1000 * time.perf_counter()
    if "is_undefined" in name or "is_null" in name:
        return lambda *_: 0
    return lambda *_: None if "drop_ref" in name else 1 << 20


def main(path: str) -> None:
    store = wasmtime.Store()
    module = wasmtime.Module.from_file(store.engine, path)
    imports = []
    for wanted in module.imports:
        assert isinstance(wanted.type, wasmtime.FuncType)
        imports.append(wasmtime.Func(store, wanted.type, stand_in(wanted.name or "")))
    exports = wasmtime.Instance(store, module, imports).exports(store)
    for name, arguments, expected in [
        ("solutions", [0], 40_861_647_040_079_968),
        ("solutions", [1], 40_861_647_040_079_968),
        ("fewest_moves", [], 18),
        ("refuses_wiegleb", [], 1),
    ]:
        function = exports[name]
        assert isinstance(function, wasmtime.Func)
        began, found = time.perf_counter(), function(store, *arguments)
        print(f"{name}{arguments} = {found}, in {time.perf_counter() - began:.1f} s")
        if found != expected:
            sys.exit(f"it should be {expected}")


if __name__ == "__main__":
    main(sys.argv[1])
