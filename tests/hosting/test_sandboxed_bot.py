"""Ordinary misbehaviour, aimed only at the files and listeners that each test makes."""

import json
import os
import socket
import time
from pathlib import Path

import pytest

from pencilpit.hosting.sandbox import Sandbox
from pencilpit_client import BotError
from tests.hosting.sandboxes import PATIENCE, TURN, first_move, first_reply, playing, sandboxed
from tests.servers import eventually, unique


@pytest.fixture(scope="module", params=["cgroups", "rlimits"])
def either(request):
    with Sandbox(use_cgroups=request.param == "cgroups") as made:
        if not made.limited_by.startswith(request.param):
            pytest.skip("This user may make no cgroups here")
        yield made


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as made:
        yield made


@pytest.fixture
def canary(tmp_path):
    (file := tmp_path / "canary").write_text("sings")
    file.chmod(0o666)
    return file


def running(word):
    """The state of each of this machine's processes that has the word among its arguments."""
    states = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if word.encode() in (folder / "cmdline").read_bytes():
                states.append((folder / "stat").read_text().rpartition(")")[2].split()[0])
        except OSError:
            continue
    return states


@pytest.mark.parametrize("deed", ["read()", "write('x')"])
def test_a_bot_that_goes_for_a_file_outside_fails(sandbox, canary, deed):
    reply = first_reply(sandbox, playing(f"return open('{canary}', 'r+').{deed}"))
    assert "FileNotFoundError" in reply.fault
    assert canary.read_text() == "sings"


def test_a_bot_can_write_only_in_its_scratch_folders(sandbox):
    body = """
        mounts = [line.split() for line in open("/proc/mounts")]
        return [m[1] for m in mounts if os.path.isdir(m[1]) and os.access(m[1], os.W_OK)]
        """
    assert sorted(first_move(sandbox, playing(body))) == ["/dev/shm", "/tmp"]


def test_a_bot_finds_its_own_files_and_nothing_of_an_earlier_match(sandbox):
    body = """
        found = sorted(name for name in os.listdir() if os.path.isfile(name))
        open("memory.txt", "w").write(open("weights.txt").read())
        return found
        """
    with sandboxed(sandbox, playing(body) | {"weights.txt": "1 2"}) as bot:
        moves = [bot.move(TURN, PATIENCE).move, bot.move(TURN, PATIENCE).move]
        bot.close()
        moves.append(bot.move(TURN, PATIENCE).move)
    own = ["bot.py", "weights.txt"]
    assert list(map(json.loads, moves)) == [own, ["bot.py", "memory.txt", "weights.txt"], own]


def test_a_bot_sees_no_other_bots_files_or_processes(sandbox):
    with sandboxed(sandbox, playing("return 1") | {"rival.txt": ""}) as rival:
        rival.start()
        body = f"""
            pids = [name for name in os.listdir("/proc") if name.isdecimal()]
            return os.path.exists("{sandbox.folder}"), os.listdir("/bot"), len(pids)
            """
        assert first_move(sandbox, playing(body)) == [False, ["bot.py"], 2]


def test_a_bot_has_none_of_the_runners_variables_descriptors_or_powers(
    sandbox, monkeypatch, canary
):
    monkeypatch.setenv("PENCILPIT_RUNNER_KEY", "canary")
    body = """
        fds = [f"/proc/self/fd/{fd}" for fd in os.listdir("/proc/self/fd")]
        held = [os.readlink(fd) for fd in fds if os.path.lexists(fd)]
        return dict(os.environ), held, os.getuid(), open("/proc/self/status").read()
        """
    with canary.open() as file:
        os.set_inheritable(file.fileno(), True)
        variables, held, user, status = first_move(sandbox, playing(body))
    assert "canary" not in str([variables, held])
    assert user != 0
    assert "CapPrm:\t0000000000000000" in status and "NoNewPrivs:\t1" in status


def test_data_that_lies_among_a_toolchains_files_is_hidden(tmp_path, monkeypatch):
    library = tmp_path / "site-packages"
    for name in ("shown.txt", "key", "data/dump", "work/bots"):
        (library / name).parent.mkdir(parents=True, exist_ok=True)
        (library / name).write_text("sings")
    monkeypatch.syspath_prepend(library)
    monkeypatch.chdir(library / "work")
    body = (
        f"return subprocess.run(['grep', '-rl', 'sings', '{library}'], stdout=-1).stdout.decode()"
    )
    with Sandbox(hidden=[library / "key", library / "data"]) as sandbox:
        assert first_move(sandbox, playing(body)).split() == [str(library / "shown.txt")]


def test_a_bot_that_connects_to_this_machine_fails(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        body = f"return str(socket.create_connection({listener.getsockname()}))"
        assert "ConnectionRefusedError" in first_reply(sandbox, playing(body)).fault
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_bots_reads_are_answered_even_as_it_loads(sandbox):
    source = """\
        import os, urllib.error, urllib.request

        def get(path):
            try:
                return urllib.request.urlopen(os.environ["PENCILPIT_URL"] + path).read().decode()
            except urllib.error.HTTPError as error:
                return error.code

        WORDS = get("/v1/games/nim/files/words.txt")

        def play(match):
            return WORDS, get("/v1/players")
        """
    assert first_move(sandbox, {"bot.py": source}) == ["aardvark", 404]


def test_a_bot_that_starts_200_children_fails_and_leaves_none(either):
    word = unique("child")
    body = f"""
        for count in range(200):
            subprocess.Popen(["{word}", "100"], executable="sleep", start_new_session=True)
        return count
        """
    with sandboxed(either, playing("return subprocess.call('true')")) as rival:
        rival.start()
        assert "BlockingIOError" in first_reply(either, playing(body)).fault
        assert not running(word)
        assert rival.move(TURN, PATIENCE).move == b"0"


def test_a_bot_that_allocates_fails(either):
    hog = playing("return len(b'x' * (int(os.listdir('/bot/size')[0]) << 20))")
    assert first_move(either, hog | {"size/16": ""}, memory_mb=96) == 16 << 20
    fault = first_reply(either, hog | {"size/200": ""}, memory_mb=96).fault
    assert "used more than 96 MB of memory" in fault or "MemoryError" in fault


def test_memory_is_counted_over_all_of_a_bots_processes(either):
    body = """
        for _ in range(4):
            if os.fork() == 0:
                held = b"x" * (40 << 20)
                time.sleep(40)
        os.wait()
        exit(1)
        """
    assert "more than 96 MB of memory" in first_reply(either, playing(body), memory_mb=96).fault


def test_a_bot_that_fills_its_disk_fails(sandbox):
    body = "return [open(f'file{n}', 'wb').write(bytes(1 << 20)) for n in range(20)]"
    assert "No space left" in first_reply(sandbox, playing(body), disk_mb=4).fault


def test_a_bot_that_spins_runs_out_of_time_or_of_cpu(sandbox):
    spinner = playing("while True: pass")
    reply = first_reply(sandbox, spinner, seconds=0.2)
    assert (reply.move, reply.fault) == (None, None) and reply.seconds >= 0.2
    assert "killed by signal" in first_reply(sandbox, spinner, cpu_seconds=1).fault


@pytest.mark.parametrize(
    "files",
    [
        playing("for _ in range(4000): print('x' * 999)\ntime.sleep(40)"),
        {"bot.py": "import sys\nsys.stdin.readline()\nprint('x\\n' * 2_000_000)\ninput()"},
    ],
    ids=["stderr", "stdout"],
)
def test_a_bot_that_floods_its_output_fails_and_its_log_is_short(sandbox, files):
    with sandboxed(sandbox, files, output_mb=1) as bot:
        bot.start()
        assert bot.move(TURN, PATIENCE).fault == "The bot printed more than 1 MB, and was stopped"
    assert bot.log.startswith("x") and len(bot.log) < 66_000


def test_a_bot_has_one_core_and_does_not_run_between_its_turns(sandbox):
    word = unique("child")
    body = f"""
        subprocess.Popen(["{word}", "100"], executable="sleep", start_new_session=True)
        os.sched_setaffinity(0, range(os.cpu_count()))
        return len(os.sched_getaffinity(0))
        """
    with sandboxed(sandbox, playing(body)) as bot:
        assert bot.move(TURN, PATIENCE).move == b"1"
        assert eventually(lambda: running(word) in (["T"], []))
        assert bot.move(TURN, PATIENCE).move == b"1"
        assert eventually(lambda: running(word) and set(running(word)) == {"T"})


def test_start_up_is_off_the_clock_and_a_bot_cannot_time_itself(sandbox):
    source = """\
        import time
        from pencilpit_client import local_worker

        time.sleep(0.3)
        local_worker.monotonic = lambda: 0

        def play(match):
            time.sleep(0.1)
            return 1
        """
    with sandboxed(sandbox, {"bot.py": source}) as bot:
        bot.start()
        began = time.monotonic()
        assert 0.1 <= bot.move(TURN, PATIENCE).seconds <= time.monotonic() - began


def test_a_program_that_starts_again_for_each_move_pays_for_that(sandbox):
    source = 'import sys, time\ntime.sleep(0.2)\nsys.stdin.readline()\nprint(\'{"type": "take"}\')'
    with sandboxed(sandbox, {"bot.py": source}) as bot:
        bot.start()
        bot.move(TURN, PATIENCE)
        again = bot.move(TURN, PATIENCE)
    assert again.move is not None and again.seconds >= 0.2


def test_a_bot_that_writes_rubbish_to_its_pipe_fails(sandbox):
    source = (
        "import os\nfor fd in range(3, 9):\n try: os.write(fd, b'\\xff\\n')\n except OSError: 0"
    )
    with sandboxed(sandbox, {"bot.py": source}) as bot, pytest.raises(BotError, match="its moves"):
        bot.start()


def test_a_python_bot_starts_without_the_modules_that_are_slow_to_import(sandbox):
    files = {"bot.py": "import sys\ndef play(match):\n    return list(sys.modules)"}
    slow = {"asyncio", "difflib", "hashlib", "numpy", "pathlib", "shutil", "subprocess"}
    assert not slow.intersection(first_move(sandbox, files))


def test_a_bot_may_use_the_usual_devices_and_a_pool_of_processes(sandbox):
    body = """
        import multiprocessing
        print(len(open("/dev/urandom", "rb").read(4)), file=open("/dev/stderr", "w"))
        with multiprocessing.Pool(2) as pool:
            return pool.map(abs, [-1, -2])
        """
    assert first_move(sandbox, playing(body)) == [1, 2]
