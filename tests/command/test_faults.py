"""Crowded caches, dying processes, full disks, and files as people really have them."""

import json
import os
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from harness.command import SIMGPU, simgpu
from harness.shell import run

SOURCE = '#include "value.h"\n// caf\xe9\nkernel void k(global int* p) {\n  p[get_global_id(0) + SHIFT] = VALUE;\n}\n'


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 7")
    (tmp_path / "k.cl").write_text(SOURCE)

    def call(*flags, out="out", **variables):
        words = ["--kernel", "k", "--global", 4096, "-DSHIFT=0", "--save", tmp_path / out, *flags, "i32:4096"]
        settings = {"SIMGPU_CACHE_DIR": tmp_path / "cache"} | variables
        return simgpu("run", tmp_path / "k.cl", *words, **settings)

    return call


def is_right(folder):
    return np.array_equal(np.load(folder / "arg0.npy"), np.full(4096, 7))


def failing_disk(folder, kills):
    mock = Path(os.environ["SIMGPU_TEST_BUILD"]) / "tests" / "libmock_disk.so"
    return {"LD_PRELOAD": mock, "MOCK_DISK": folder} | ({"MOCK_DISK_KILLS": 1} if kills else {})


def test_sixteen_processes_share_a_cold_cache_that_is_private(launch, tmp_path):
    with ThreadPoolExecutor(16) as pool:
        assert {done.returncode for done in pool.map(lambda n: launch(out=f"out{n}"), range(16))} == {0}
    assert all(is_right(tmp_path / f"out{n}") for n in range(16))
    modes = sorted(stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "cache").rglob("*"))
    assert modes == [0o600, 0o600, 0o700]


def test_a_folder_that_others_can_write_is_not_trusted(launch, tmp_path):
    folder = tmp_path / "cache" / f"user-{os.geteuid()}"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    assert launch().returncode == 0
    assert not list(folder.iterdir())


def test_a_process_that_dies_while_it_writes_the_cache_harms_no_other(launch, tmp_path):
    assert launch(**failing_disk(tmp_path / "cache", kills=True)).returncode == -signal.SIGKILL
    (folder,) = (tmp_path / "cache").iterdir()
    assert not list(folder.iterdir())
    draft = folder / "entry.1.part"  # as it would have left on a file system whose files all have names
    draft.touch()
    os.utime(draft, (0, 0))
    assert launch(SIMGPU_MAX_CACHE_BYTES=100_000).returncode == 0
    assert is_right(tmp_path / "out")
    assert not draft.exists()


def test_a_full_disk_and_a_home_that_cannot_be_written_cost_only_the_cache(launch, tmp_path):
    assert launch(**failing_disk(tmp_path / "cache", kills=False)).returncode == 0
    assert not list((tmp_path / "cache").glob("*/*"))
    assert launch(out="second", SIMGPU_CACHE_DIR="", XDG_CACHE_HOME="", HOME="/proc").returncode == 0
    assert is_right(tmp_path / "out")
    assert is_right(tmp_path / "second")


def test_a_full_temporary_folder_is_named(launch, tmp_path):
    (tmp_path / "tmp").mkdir()
    done = launch(TMPDIR=tmp_path / "tmp", **failing_disk(tmp_path / "tmp", kills=False))
    assert done.returncode == 2
    assert "No space left on device; set TMPDIR" in done.stderr


def test_the_cache_keeps_to_its_size_and_keeps_the_newest(launch, tmp_path):
    def entries():
        return {path.name: path.stat() for path in (tmp_path / "cache").glob("*/*")}

    launch()
    most = 4 * sum(each.st_size for each in entries().values())
    for number in range(12):
        launch(f"-DOTHER={number}", SIMGPU_MAX_CACHE_BYTES=most)
        assert 0 < sum(each.st_size for each in entries().values()) <= most
    before = entries().keys()
    launch("-DOTHER=11", SIMGPU_MAX_CACHE_BYTES=most)
    assert entries().keys() == before


@pytest.mark.parametrize("kills", [False, True])
def test_saving_leaves_the_old_file_or_the_new(launch, tmp_path, kills):
    launch()
    done = launch(**failing_disk(tmp_path / "out", kills))
    assert done.returncode == (-signal.SIGKILL if kills else 2)
    assert is_right(tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["arg0.npy"]


def as_typed(text, form):
    return {
        "bom": b"\xef\xbb\xbf" + text.encode(),
        "crlf": text.replace("\n", "\r\n").encode(),
        "latin-1": text.encode("latin-1"),
        "no last newline": text.rstrip().encode(),
    }[form]


@pytest.mark.parametrize("form", ["bom", "crlf", "latin-1", "no last newline"])
@pytest.mark.parametrize("name", ["plain", 'it\'s "d\xe9j\xe0" $(vu) \\ %s {}'])
def test_forms_of_files_and_names_change_nothing(tmp_path, form, name):
    folder = tmp_path / name
    folder.mkdir()
    profile = "// caf\xe9\n" + simgpu("devices", "--json", SIMGPU_PROFILE="portable").stdout
    files = {f"{name}.cl": SOURCE, "value.h": "#define VALUE 7\n", "gpu.json": profile, "rules": "# caf\xe9\nline=9\n"}
    for file, text in files.items():
        (folder / file).write_bytes(as_typed(text, form))
    np.save(folder / f"{name}.npy", np.zeros(4, "i4"))
    words = ["--kernel", "k", "--global", 4, "-DSHIFT=1", "--profile", "gpu.json#sim", "--suppressions", "rules"]
    done = run(
        SIMGPU, "run", folder / f"{name}.cl", *words, "--json", "--save", ".", f"{name}.npy", cwd=folder, TMPDIR=folder
    )
    (finding,) = json.loads(done.stdout)["findings"]
    assert (finding["file"], finding["line"]) == (str(folder / f"{name}.cl"), 4)
    assert (finding["text"], finding["memory"]["label"]) == (SOURCE.splitlines()[3], f"{name}.npy")
    assert list(np.load(folder / "arg0.npy")) == [0, 7, 7, 7]
