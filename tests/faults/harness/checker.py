"""The promises, as rules over a history. Each rule yields a line for each breach."""

from collections import Counter, defaultdict

SHORTEST_SAFE_CLOCK_MS = 1000
"""Shorter clocks are there to run out, so that timeouts race with moves and faults."""
_CLOCK_SLACK_MS = 1100
"""A server that has been stalled may start a seat's clock up to a second early."""
_LOOP_SECONDS, _RESTART_SECONDS = 8, 12
"""A rule gets two, and a server starts in two. The rest is for a busy machine."""
_FAIR_FACTOR = 5
_FAIR_REFUSALS = {"illegal_move", "turn_already_played", "match_over"}
_FAIR_UNKNOWNS = {"unavailable", "no_reply"}


def check(history):
    """The breaches of each rule that has any, by its name."""
    found = {rule.__name__: list(rule(history)) for rule in RULES}
    return {name: breaches for name, breaches in found.items() if breaches}


def every_done_move_is_there(history):
    kept = _kept_moves(history)
    for each in _moves(history, "done"):
        if each.match not in history.unfinished and not _is_kept(each, kept):
            yield f"{_place(each)}: {each.move} was done, and the record lacks it"


def no_refused_move_is_there(history):
    kept = _kept_moves(history)
    for each in _moves(history, "refused"):
        if _is_kept(each, kept):
            yield f"{_place(each)}: {each.move} was refused ({each.code}), and is in the record"


def no_move_is_there_twice(history):
    """A second copy would stand on a turn for which nobody sent it."""
    sent = _attempts(history)
    for place, kept in _kept_moves(history).items():
        if not any(each.move == kept["move"] for each in sent[place]):
            yield f"{place}: the record has {kept['move']}, which nobody sent for that turn"


def every_match_is_made_once(history):
    """Bots give each casual match a clock of its own, so twins show."""
    for each in history.requests:
        made = each.kind == "create" and each.outcome == "done"
        if made and each.match not in history.records and each.match not in history.unfinished:
            yield f"{each.match} was made, and is gone"
    casual = (record for record in history.records.values() if not record["ladder"])
    asked = Counter((*record["players"], record["clock"]["bank_ms"]) for record in casual)
    yield from (f"{what} was made {count} times" for what, count in asked.items() if count > 1)


def resignations_are_as_answered(history):
    outcomes = defaultdict(set)
    for each in history.requests:
        if each.kind == "resign":
            outcomes[each.match, each.player].add(each.outcome)
    for record in history.records.values():
        resigned = {player for player, reason in _forfeits(record) if reason == "resigned"}
        for player in record["players"]:
            answers = outcomes[record["id"], player]
            if player in resigned and ("refused" in answers or not answers):
                yield f"{record['id']}: {player} has resigned, but was told {answers or 'nothing'}"
            if player not in resigned and "done" in answers:
                yield f"{record['id']}: {player} resigned, and the record lacks it"


def no_result_changes(history):
    for told in history.told:
        result = history.records.get(told.match, {}).get("result")
        if result != told.result:
            yield f"{told.match}: {told.player} was shown {told.result}, and it is {result}"


def every_ladder_result_is_news_once(history):
    heard = Counter((told.match, told.player) for told in history.told if told.as_news)
    for record in history.records.values():
        for player in record["players"] if record["ladder"] else ():
            if (count := heard[record["id"], player]) != 1:
                yield f"{record['id']}: {player} had the news {count} times"


def every_result_is_counted_once(history):
    for ladder in history.ladders:
        which = ladder["game"], ladder["name"]
        records = _records_of(history, ladder)
        aborted = sum(record["status"] == "aborted" for record in records)
        due = {"started": len(records), "ended": len(records), "aborted": aborted}
        if (shown := {field: ladder[field] for field in due}) != due:
            yield f"{which} shows {shown}, and its records give {due}"
        counted = Counter()
        for row in ladder["standings"]:
            for column in ("matches", "wins", "draws", "losses", "timeouts", "no_shows"):
                counted[row["player"], column] += row[column]
        if counted != (due := _standings(records)):
            yield f"{which}: standings have {counted - due} too many, {due - counted} too few"


def no_round_is_lost_or_played_twice(history):
    """Its owner may have closed the tournament during its last round."""
    for ladder in (each for each in history.ladders if "table" in each):
        records, rounds = {r["id"]: r for r in _records_of(history, ladder)}, ladder["drawn"]
        rows, met, listed = ladder["table"]["rows"], Counter(), Counter()
        for each in rounds:
            seated = sorted(player for pairing in each["pairings"] for player in pairing["players"])
            if seated != sorted(row["player"] for row in rows):
                yield f"round {each['number']} has {seated}"
            for pairing in each["pairings"]:
                players, matches = tuple(pairing["players"]), pairing["matches"]
                met[frozenset(players)] += 1
                listed.update(matches)
                played = Counter(tuple(records[m]["players"]) for m in matches if m in records)
                due = Counter(dict.fromkeys((players, players[::-1]), ladder["groups"]))
                if played - due or (due - played and each is not rounds[-1]):
                    yield f"round {each['number']} played {played}, not {due}"
        yield from (f"{set(both)} met {count} times" for both, count in met.items() if count > 1)
        if listed != Counter(records.keys()):
            yield f"the rounds list {listed.total()} matches, not the {len(records)} played"
        due = _standings(records.values())
        for row in rows:
            if row["points"] != (
                points := due[row["player"], "wins"] + due[row["player"], "draws"] / 2
            ):
                yield f"{row['player']} has {row['points']} points, and its records give {points}"


def no_match_is_stuck(history):
    yield from (f"{match} never ended" for match in history.unfinished)


def nobody_loses_on_time(history):
    for record in history.records.values():
        for player, reason in _forfeits(record):
            if reason != "resigned" and record["clock"]["move_ms"] >= SHORTEST_SAFE_CLOCK_MS:
                yield f"{record['id']}: {player} forfeited by {reason}"


def no_clock_runs_in_an_outage(history):
    """A move costs at most the time since its seat's last, less outages. Load only adds to that."""
    sent = _attempts(history)
    for (match, player, turn), kept in _kept_moves(history).items():
        done = [each.answered for each in sent[match, player, turn] if each.outcome == "done"]
        earlier = [each.sent for each in sent[match, player, turn - 1]]
        if not (done and earlier):
            continue
        start, end, game = min(earlier), min(done), history.records[match]["game"]
        outages = (fault for fault in history.faults if game in fault.outage_of)
        lost = sum(max(0, min(end, each.ended) - max(start, each.began)) for each in outages)
        if kept["ms"] > (most := round((end - start - lost) * 1000)) + _CLOCK_SLACK_MS:
            yield f"{match, player, turn} was charged {kept['ms']} ms, and had at most {most}"


def a_looping_rule_costs_its_own_match_alone(history):
    for loop in history.loops:
        most = _LOOP_SECONDS + loop.restarts * _RESTART_SECONDS
        if set(loop.reasons) != {"game_error"} or loop.seconds > most:
            yield f"{loop.match}, {loop.what}: {loop.reasons} after {loop.seconds:.1f} s"
        if not loop.logged:
            yield f"{loop.match}, {loop.what}: no line of the log names the match and the method"
    for record in history.records.values():
        if record["result"]["reason"] == "game_error":
            yield f"{record['id']} was aborted for an error, though its rules are sound"


def the_greedy_wait_and_others_do_not(history):
    """Served in turn, both would wait alike. Other load slows both, so either yardstick will do."""
    for flood in history.floods:
        most = max(flood.bystander_before * _FAIR_FACTOR, flood.greedy / _FAIR_FACTOR)
        if flood.bystander_during > most:
            yield f"a bystander was slowed: {flood}"
        if flood.refused:
            yield f"the greedy client was refused: {flood}"


def play_resumes_after_every_fault(history):
    for number, fault in enumerate(history.faults):
        if fault.recovery is None:
            yield f"play did not resume after fault {number}, {fault.kind}"


def nothing_fails_in_another_way(history):
    fair = {"done": {""}, "refused": _FAIR_REFUSALS, "unknown": _FAIR_UNKNOWNS}
    odd = Counter((r.kind, r.code) for r in history.requests if r.code not in fair[r.outcome])
    yield from (f"{kind} met {code} {count} times" for (kind, code), count in odd.items())
    if history.tracebacks:
        yield f"the servers logged {history.tracebacks} tracebacks"


RULES = (
    every_done_move_is_there,
    no_refused_move_is_there,
    no_move_is_there_twice,
    every_match_is_made_once,
    resignations_are_as_answered,
    no_result_changes,
    every_ladder_result_is_news_once,
    every_result_is_counted_once,
    no_round_is_lost_or_played_twice,
    no_match_is_stuck,
    nobody_loses_on_time,
    no_clock_runs_in_an_outage,
    a_looping_rule_costs_its_own_match_alone,
    the_greedy_wait_and_others_do_not,
    play_resumes_after_every_fault,
    nothing_fails_in_another_way,
)


def _place(request):
    return request.match, request.player, request.turn


def _moves(history, *outcomes):
    return (each for each in history.requests if each.kind == "move" and each.outcome in outcomes)


def _attempts(history):
    sent = defaultdict(list)
    for each in _moves(history, "done", "refused", "unknown"):
        sent[_place(each)].append(each)
    return sent


def _kept_moves(history):
    """The records' moves, by match, player and turn."""
    kept = {}
    for record in history.records.values():
        for seat, player in enumerate(record["players"]):
            own = (each for each in record["moves"] if each["seat"] == seat)
            kept |= {(record["id"], player, turn): each for turn, each in enumerate(own)}
    return kept


def _is_kept(request, kept):
    return kept.get(_place(request), {}).get("move") == request.move


def _records_of(history, ladder):
    which = ladder["game"], ladder["name"]
    return [r for r in history.records.values() if (r["game"], r["ladder"]) == which]


def _forfeits(record):
    return [(record["players"][f["seat"]], f["reason"]) for f in record["result"]["forfeits"]]


def _standings(records):
    due = Counter()
    for record in records:
        if payoffs := record["result"]["payoffs"]:
            for player, own, other in zip(record["players"], payoffs, payoffs[::-1], strict=True):
                column = "wins" if own > other else "losses" if own < other else "draws"
                due.update([(player, "matches"), (player, column)])
        due.update((player, f"{why}s") for player, why in _forfeits(record) if why != "resigned")
    return due
