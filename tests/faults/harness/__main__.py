"""A long run of faults. It fails if the checker finds a promise broken."""

import argparse
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from time import monotonic
from traceback import print_exception

import msgspec

from tests.faults.harness import faults
from tests.faults.harness.report import Report
from tests.faults.harness.rig import rig_up
from tests.faults.harness.run import Blow, Run

_MOVE_MS = 5000
_SECONDS = {0.05: 4, 0.3: 4, 0.8: 4, 1.7: 4, 3.5: 1, 6: 2}
"""How long faults last, with weights. The longest outlasts a clock."""
_CALM = {0: 8, 0.3: 5, 6: 1}
"""The longest outlasts the grace after an outage, so that clocks run when the next strikes."""


def schedule(kinds, count, rng):
    """Round after round, each in an order of its own."""
    order = []
    while len(order) < count:
        order += rng.sample(kinds, len(kinds))
    return [Blow(kind, _draw(_SECONDS, rng), _draw(_CALM, rng)) for kind in order[:count]]


def _draw(weights, rng):
    return rng.choices(list(weights), list(weights.values()))[0]


def run_one_rig(flags, kinds, folder, job):
    """Its share of the faults. The folder is left only if a promise was broken."""
    seed, count = flags.seed + 1000 * job, len(range(job, flags.faults, flags.jobs))
    blows, folder, began = schedule(kinds, count, Random(seed)), folder / f"rig-{job}", monotonic()

    def show(fault):
        lasted = fault.ended - fault.began
        print(f"{fault.began - began:6.1f} s  rig {job}  {fault.kind} ({lasted:.1f} s)", flush=True)

    with rig_up(folder, cluster=flags.cluster, persistence=not flags.no_persistence) as rig:
        history = Run(rig, seed, _MOVE_MS).through(blows, show)
    report = Report.of(history)
    if report.breaches:
        (folder / "history.json").write_bytes(msgspec.json.encode(history))
    else:
        shutil.rmtree(folder)
    return report


def main():
    parser = argparse.ArgumentParser("make faults ARGS=...", description=__doc__)
    parser.add_argument("--faults", type=int, default=8 * len(faults.ROUND), help="in all")
    parser.add_argument("--jobs", type=int, default=2, help="rigs that share them, side by side")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="FAULT", help="strike with these alone")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cluster", action="store_true", help="on a three-node Redis Cluster")
    where.add_argument("--no-persistence", action="store_true", help="to see the checker fail")
    flags = parser.parse_args()
    kinds = faults.ROUND_ON_A_CLUSTER if flags.cluster else faults.ROUND
    names = sorted({each.__name__ for each in kinds})
    if not {*(flags.only or ())} <= {*names}:
        parser.error(f"--only takes {', '.join(names)}")
    if not 0 < flags.jobs <= flags.faults:
        parser.error("--jobs must be from 1 to the number of faults")
    kinds = [each for each in kinds if each.__name__ in (flags.only or names)]
    folder, began = Path(mkdtemp(prefix="pencilpit-faults-")), monotonic()
    total, crashes = Report(), 0
    with ProcessPoolExecutor(flags.jobs) as pool:
        start = partial(pool.submit, run_one_rig, flags, kinds, folder)
        for run in [start(job) for job in range(flags.jobs)]:
            if error := run.exception():
                crashes += 1
                print_exception(error)
            else:
                total.add(run.result())
    print(f"\n{len(total.faults)} faults in {monotonic() - began:.0f} s", *total.lines(), sep="\n")
    if total.breaches or crashes:
        sys.exit(f"Failed, with {crashes} rigs broken down. The histories and logs are in {folder}")
    folder.rmdir()


if __name__ == "__main__":
    main()
