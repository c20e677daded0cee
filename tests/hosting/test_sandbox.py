import os
import subprocess
import sys
from pathlib import Path

import pytest

from pencilpit.hosting.bubblewrap import Bubblewrap
from pencilpit.hosting.cgroups import find_cgroups
from pencilpit.hosting.cores import claim_cores
from pencilpit.hosting.limits import Limits
from pencilpit.hosting.sandbox import Job, NoSandbox, Sandbox
from tests.hosting.test_sandboxed_bot import running
from tests.servers import eventually, unique

ROOT = Path(__file__).parents[2]
RUNNER = """\
import sys, time
from pencilpit.hosting.output import Output
from pencilpit.hosting.sandbox import Job, Sandbox

sandbox = Sandbox()
job = Job(None, ["sh", "-c", "echo; sleep 100; true", sys.stdin.readline().strip()])
started = sandbox.start(job, Output())
started.process.stdout.readline()
started.pause()
print(sandbox.folder, flush=True)
time.sleep(100)
"""


def test_where_no_sandbox_can_be_made_it_says_why(tmp_path, monkeypatch):
    (bwrap := tmp_path / "bwrap").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo bubblewrap 0.9.0 && exit\n'
        "echo 'bwrap: No permissions to create a new namespace' >&2; exit 1"
    )
    bwrap.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandbox, match=r"No permissions to create a new namespace\. .*AppArmor"):
        Sandbox()


def test_nothing_runs_if_a_limit_cannot_be_set():
    word = unique("child")
    with Sandbox() as sandbox, pytest.raises(NoSandbox):
        sandbox.run(Job(None, ["sh", "-c", "sleep 100; true", word], core=1 << 16), 50)
    assert eventually(lambda: not running(word))


def test_bots_die_with_a_killed_runner_and_the_next_one_clears_up(tmp_path, monkeypatch):
    word = unique("child")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    with subprocess.Popen([sys.executable, "-c", RUNNER], stdin=-1, stdout=-1, text=True) as runner:
        print(word, file=runner.stdin, flush=True)
        folder = Path(runner.stdout.readline().strip())
        Sandbox().close()
        assert running(word) and folder.parent == tmp_path and folder.exists()
        runner.kill()
    assert eventually(lambda: not running(word))
    Sandbox().close()
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("handed_down", ["cpu memory pids", "pids"])
def test_cgroups_of_version_2_are_made_below_our_own_where_it_hands_them_down(
    tmp_path, handed_down
):
    """On plain folders, since a machine has its controllers in only one version."""
    (own := tmp_path / "fs" / "runner").mkdir(parents=True)
    (own / "cgroup.subtree_control").write_text(handed_down)
    (tmp_path / "cgroup").write_text("0::/pod/runner\n")
    (tmp_path / "mountinfo").write_text(f"1 2 0:3 /pod {tmp_path}/fs rw - cgroup2 cgroup2 rw\n")
    if cgroups := find_cgroups(tmp_path):
        (cgroup := cgroups.new()).create(Limits(memory_mb=1, processes=9))
        subprocess.run([*cgroup.joining(), "true"], check=True)
    written = {file.name: file.read_text() for file in own.glob("*/**/*") if file.is_file()}
    expected = {
        "cgroup.subtree_control": "+memory +pids",
        "memory.max": "1048576",
        "pids.max": "9",
        "cgroup.procs": "0\n",
    }
    assert written == (expected if "memory" in handed_down else {})
    assert (own / "cgroup.subtree_control").read_text() == handed_down


def test_processes_that_share_a_folder_claim_different_cores(tmp_path):
    code = "import sys, pathlib, pencilpit.hosting.cores as c\n"
    code += "print(c.claim_cores(1, pathlib.Path(sys.argv[1])), flush=True); sys.stdin.read()"
    command, count = [sys.executable, "-c", code, tmp_path], min(len(os.sched_getaffinity(0)), 3)
    runners = [subprocess.Popen(command, stdin=-1, stdout=-1) for _ in range(count)]
    assert len({runner.stdout.readline() for runner in runners}) == count
    assert len({claim_cores(1, tmp_path)[0] for _ in range(20)}) == 1
    for runner in runners:
        runner.communicate()


@pytest.mark.skipif(os.geteuid() != 0, reason="The other tests have run as an ordinary user")
def test_all_of_that_holds_for_an_ordinary_user():
    """Python may lie in root's home, so the user is given a view in which just that is open."""
    bwrap = Path(Bubblewrap().program)
    needed = {Path(each).resolve() for each in (sys.base_prefix, sys.prefix, *sys.path, ROOT)}
    needed = sorted(each for each in needed | {bwrap.parents[1]} if each.is_dir())
    closed = {p for each in needed for p in each.parents if not p.stat().st_mode & 0o001}
    view = [bwrap, "--dev-bind", "/", "/"]
    for path in sorted(closed):
        view += ["--tmpfs", path]
    for path in needed:
        if not closed.isdisjoint(path.parents):
            view += [word for parent in path.parents[-2::-1] for word in ("--dir", parent)]
            view += ["--ro-bind", path, path]
    user = ["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"]
    tests = ["-m", "pytest", "-qx", "-p", "no:cacheprovider", "tests/hosting/test_sandboxed_bot.py"]
    env = {"PATH": f"{bwrap.parent}:/usr/bin:/bin", "HOME": "/nonexistent", "USER": "ordinary"}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    done = subprocess.run(
        [*view, *user, sys.executable, *tests], cwd=ROOT, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
