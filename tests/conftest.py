"""With SIMGPU_TEST_BRIEF=1, only every fourth case of a test that is marked `long` is collected."""

import os
from collections import Counter

import pytest


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if os.environ.get("SIMGPU_TEST_BRIEF") != "1":
        return
    seen: Counter[str] = Counter()
    left_out = []
    for item in items:
        test = item.nodeid.partition("[")[0]
        seen[test] += 1
        if item.get_closest_marker("long") and seen[test] % 4 != 0:
            left_out.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]
