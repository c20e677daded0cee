"""The system calls that a bot may not make, as a filter for bubblewrap to load.

They are those that would get round a limit, and the kernel's riskiest that no bot needs.
"""

import errno
import platform
import signal
import socket
import struct

from pencilpit.hosting.limits import NoSandbox

# The numbers of architectures and calls are pairs: for x86-64, and for 64-bit Arm.
_MACHINES = ("x86_64", "aarch64")
_ARCHITECTURES = (0xC000003E, 0xC00000B7)

_ABSENT = {
    # With a namespace of its own a bot could mount more disk. The flags of clone3 cannot be read.
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),
    # Memory that belongs to no process.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    # The runner's keyring, and the kernel's log.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "syslog": (103, 116),
    # It could wake a bot between its turns.
    "timer_create": (222, 107),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}
_IGNORED = {"setpgid": (109, 154), "setsid": (112, 157), "sched_setaffinity": (203, 122)}
"""They succeed and do nothing, so a bot stays on its core, and in the group that is paused."""
_F_SETSIG = 10
_WAKING = {
    "kill": ((62, 129), 1, signal.SIGCONT),
    "tkill": ((200, 130), 1, signal.SIGCONT),
    "tgkill": ((234, 131), 2, signal.SIGCONT),
    "rt_sigqueueinfo": ((129, 138), 1, signal.SIGCONT),
    "rt_tgsigqueueinfo": ((297, 240), 2, signal.SIGCONT),
    "pidfd_send_signal": ((424, 424), 1, signal.SIGCONT),
    "fcntl": ((72, 25), 1, _F_SETSIG),
}
"""Each with an argument's place, and the value that is refused there."""
_CLONE, _CLONE_NEWUSER = (56, 220), 0x10000000
_SOCKET = (41, 198)
_AF_NETLINK = 16
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, _AF_NETLINK)
"""Some of the others are not confined by a network namespace."""
_X32_CALLS = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16


def make_filter() -> bytes:
    if (machine := platform.machine()) not in _MACHINES:
        raise NoSandbox(f"The sandbox runs on x86-64 and 64-bit Arm, and not on {machine}")
    which = _MACHINES.index(machine)
    allow, absent, refuse = _step(_RETURN, 0x7FFF0000), _fail(errno.ENOSYS), _fail(errno.EPERM)
    steps = [_step(_LOAD, _ARCHITECTURE_AT), _step(_IF_EQUAL, _ARCHITECTURES[which], 1), absent]
    steps += [_step(_LOAD, _NUMBER_AT), _step(_IF_AT_LEAST, _X32_CALLS, 0, 1), absent]

    def on(numbers: tuple[int, int], *body: bytes) -> None:
        steps.extend([_step(_IF_EQUAL, numbers[which], 0, len(body)), *body])

    for numbers in _ABSENT.values():
        on(numbers, absent)
    for numbers in _IGNORED.values():
        on(numbers, _fail(0))
    for numbers, place, value in _WAKING.values():
        on(numbers, _argument(place), _step(_IF_EQUAL, value, 0, 1), refuse, allow)
    on(_CLONE, _argument(0), _step(_IF_ANY_BIT, _CLONE_NEWUSER, 0, 1), refuse, allow)
    known = [_step(_IF_EQUAL, each, len(_FAMILIES) - at) for at, each in enumerate(_FAMILIES)]
    on(_SOCKET, _argument(0), *known, _fail(errno.EAFNOSUPPORT), allow)
    return b"".join([*steps, allow])


def _step(code: int, operand: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, operand)


def _argument(place: int) -> bytes:
    return _step(_LOAD, _ARGUMENTS_AT + 8 * place)


def _fail(number: int) -> bytes:
    return _step(_RETURN, 0x00050000 | number)
