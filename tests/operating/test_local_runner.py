import json
import os
from pathlib import Path

import pytest

from kanaforge_pipeline.runners.machine import default_workers
from operating.toy_stages import SHORT_TASKS


def run_toy(site, *words):
    start = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); "
    start += "from operating.toy_stages import main; main()"
    return json.loads(site.python("-c", start, *words).succeeds().output)


NUMBERS = set(map(str, range(SHORT_TASKS)))


@pytest.mark.parametrize("scenario", ["uneven", "branches"])
def test_nothing_waits_behind_a_long_task(empty_site, scenario):
    printed = run_toy(empty_site, scenario, "--direct_num_workers=2")
    assert printed["results"].keys() == {"long", *NUMBERS}
    assert len({printed["driver"], *printed["results"].values()}) == 3


def test_a_worker_killed_halfway_through_its_answer_does_not_hang_the_run(empty_site):
    printed = run_toy(empty_site, "dying", "--direct_num_workers=2")
    assert printed["results"].keys() == {"answer", *NUMBERS}


def test_in_memory_mode_keeps_the_tasks_in_the_driver(empty_site):
    printed = run_toy(
        empty_site, "even", "--runner=DirectRunner", "--direct_running_mode=in_memory"
    )
    assert printed["results"] == dict.fromkeys(NUMBERS, printed["driver"])


@pytest.mark.parametrize(
    ("memory", "cpu", "workers"),
    [
        ("max", "max 100000", 8),
        (str(13 << 30), "max 100000", 4),
        (str(1 << 30), "max 100000", 1),
        ("max", "250000 100000", 3),
    ],
)
def test_workers_fit_a_containers_limits(tmp_path, monkeypatch, memory, cpu, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 1 << 24, "SC_PAGE_SIZE": 4096}.get)
    (tmp_path / "memory.max").write_text(memory + "\n")
    (tmp_path / "cpu.max").write_text(cpu + "\n")
    assert default_workers(tmp_path) == workers
