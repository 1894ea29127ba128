"""CPU quotas and memory limits, on folders that imitate cgroups of both versions."""

import pytest

from tcsexam_fast._host import hardware, quota


@pytest.fixture
def imitate(tmp_path, monkeypatch):
    def write(membership, mounts, files):
        mount_point = str(tmp_path / "c group").replace(" ", r"\040")
        lines = [f"9 1 0:9 {root} {mount_point} rw shared:4 - {source}" for root, source in mounts]
        texts = {"self/cgroup": membership, "self/mountinfo": "\n".join(lines) + "\n"}
        for name, text in (texts | {f"c group/{k}": v for k, v in files.items()}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        hardware._paid_cores.cache_clear()
        hardware.memory_mb.cache_clear()

    monkeypatch.setattr(quota, "_OWN_PROCESS", str(tmp_path / "self"))
    yield write
    hardware.memory_mb.cache_clear()
    hardware._paid_cores.cache_clear()


def old(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


V2, V1 = "cgroup2 cgroup2 rw", "cgroup cgroup rw,cpu,cpuacct"
CASES = {
    "own namespace": ("0::/\n", [("/", V2)], {"cpu.max": "250000 100000\n"}, [2.5]),
    "no limit": ("0::/\n", [("/", V2)], {"cpu.max": "max 100000\n"}, []),
    "ancestors": (
        "0::/pod/a:b\n",
        [("/", V2)],
        {"pod/cpu.max": "200 100", "pod/a:b/cpu.max": "300 100", "pod/other/cpu.max": "1 100"},
        [2, 3],
    ),
    "outside the namespace": (
        "0::/../x\n",
        [("/", V2)],
        {"cpu.max": "1 1", "../x/cpu.max": "2 1"},
        [1],
    ),
    "version 1": (
        "3:cpuset:/x\n2:cpu,cpuacct:/a\n",
        [("/", V1)],
        old(".", -1) | old("a", 50000),
        [0.5],
    ),
    "version 1 in Docker": (
        "2:cpu,cpuacct:/docker/f\n",
        [("/docker/f", V1)],
        old(".", 400000),
        [4],
    ),
    "both versions": ("1:cpu:/a\n0::/\n", [("/", V2), ("/", V1)], old("a", 100000), [1]),
    "another controller": ("1:cpu:/\n", [("/", "cgroup cgroup rw,cpuset")], old(".", 100000), []),
    "damaged quota": ("0::/a\n", [("/", V2)], {"cpu.max": "1 0", "a/cpu.max": ""}, []),
    "damaged membership": ("nonsense\n", [("/", V2)], {"cpu.max": "1 1"}, []),
}


@pytest.mark.parametrize(("membership", "mounts", "files", "cores"), CASES.values(), ids=CASES)
def test_quotas_are_found(imitate, membership, mounts, files, cores):
    imitate(membership, mounts, files)
    assert [quota.cores for quota in quota.quotas()] == cores


MEMORY_V1 = "cgroup cgroup rw,memory"
MEMORY_CASES = {
    "version 2": ("0::/a/b\n", V2, {"a/memory.max": f"{300 << 20}\n", "a/b/memory.max": "max\n"}),
    "version 1": ("4:memory:/a\n", MEMORY_V1, {"a/memory.limit_in_bytes": f"{300 << 20}\n"}),
    "hidden ancestor": (
        "4:memory:/\n",
        MEMORY_V1,
        {
            "memory.limit_in_bytes": "9223372036854771712\n",
            "memory.stat": f"cache 1\nhierarchical_memory_limit {300 << 20}\n",
        },
    ),
}


@pytest.mark.parametrize(("membership", "source", "files"), MEMORY_CASES.values(), ids=MEMORY_CASES)
def test_a_container_s_memory_limit_is_the_machine_s_memory(imitate, membership, source, files):
    imitate(membership, [("/", source)], files)
    assert hardware.memory_mb() == 300


def test_the_counters_of_the_innermost_cgroup_are_used(imitate):
    files = {"a/memory.events": "oom_kill 9\n", "a/b/memory.events": "oom 1\noom_kill 2\n"}
    imitate("0::/a/b\n", [("/", V2)], files | {"a/cpu.stat": "throttled_usec 5\n"})
    assert quota.counter(quota.oom_file(), "oom_kill") == 2
    assert [quota.counter(path, "throttled_usec") for path in quota.throttle_files()] == [5]


def test_a_host_without_the_files_has_no_quota(imitate):
    assert quota.quotas() == []


@pytest.mark.parametrize("quota", [0.5, 1.9])
def test_a_grading_keeps_within_the_quota(imitate, toy, quota):
    imitate("0::/\n", [("/", V2)], {"cpu.max": f"{round(quota * 1000)} 1000"})
    toy.rules(run={"cores": 2})
    toy.anchors()
    grading = toy.grade(toy.script("nproc >&2; cat"))
    assert [record.stderr for record in grading.records] == ["1\n", "1\n"]
    assert "a submission has 1 core(s), not 2" in grading.unofficial
    assert ("the CPU quota is 0.5 of a core" in grading.unofficial) == (quota < 1)
    assert hardware.thread_count(None) == 1
