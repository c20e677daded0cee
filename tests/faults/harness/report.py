"""What is told of a run. The reports of runs that were made side by side add up."""

from collections import Counter, defaultdict
from statistics import median

from tests.faults.harness.checker import RULES, check


class Report:
    def __init__(self):
        self.faults, self.loops, self.floods = [], [], []
        self.breaches = defaultdict(list)
        self.counts = defaultdict(Counter)

    @classmethod
    def of(cls, history):
        report, records = cls(), history.records.values()
        report.faults, report.loops, report.floods = history.faults, history.loops, history.floods
        report.breaches |= check(history)
        report.counts |= {
            "log entries": Counter(each.outcome for each in history.requests),
            "of them moves": Counter(r.outcome for r in history.requests if r.kind == "move"),
            "matches": Counter("on ladders" if each["ladder"] else "casual" for each in records),
            "endings": Counter(each["result"]["reason"] for each in records),
        }
        return report

    def add(self, other):
        self.faults += other.faults
        self.loops += other.loops
        self.floods += other.floods
        for rule, breaches in other.breaches.items():
            self.breaches[rule] += breaches
        for what, counts in other.counts.items():
            self.counts[what] += counts

    def lines(self):
        for kind in sorted({fault.kind for fault in self.faults}):
            took = [fault.recovery or 0 for fault in self.faults if fault.kind == kind]
            resumed = f"play resumed in {median(took):.1f} s, at worst {max(took):.1f} s"
            yield f"{len(took):4} {kind:34} {resumed}"
        for what, counts in self.counts.items():
            parts = (f"{count:,} {how}" for how, count in counts.most_common())
            yield f"{counts.total():,} {what}: {', '.join(parts)}"
        if self.loops:
            yield f"a looping rule was over in at most {max(x.seconds for x in self.loops):.1f} s"
        if self.floods:
            before, during, greedy = (
                median(getattr(flood, field) for flood in self.floods) * 1000
                for field in ("bystander_before", "bystander_during", "greedy")
            )
            yield f"a bystander waited {before:.1f} ms, then {during:.1f}; the greedy {greedy:.0f}"
        for rule in RULES:
            breaches = self.breaches.get(rule.__name__, [])
            yield f"{len(breaches):4} breaches: {rule.__name__.replace('_', ' ')}"
            yield from (f"       {breach}" for breach in breaches[:3])
