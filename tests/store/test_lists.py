"""Lists of matches: right for every filter, read in proportion to the page, and trimmed whole."""

import asyncio
import random
from itertools import product

import pytest
from redis import Redis

from pencilpit.match.filters import MatchFilter
from pencilpit.store import lists, search
from tests.redis_server import RedisServer
from tests.servers import unique
from tests.store.records import game_store, made_up, put

# Some are prefixes of others, and they go on with characters from both ends of the alphabet.
PLAYERS = ("a", "a-", "az", "B", "a_")
VERSIONS = ("v1", "v1.", "v1z", "+")
LADDERS = ("main", "main-2", "z", None)


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("lists"), appendonly="no") as redis:
        yield redis


def with_store(redis, action):
    async def run():
        async with game_store(redis.url, unique("lists")) as store:
            return await action(store)

    return asyncio.run(run())


def jumble(count, statuses=("finished",) * 6 + ("aborted", "playing", "waiting")):
    rng = random.Random(0)
    for number in range(1, count + 1):
        players = rng.sample(PLAYERS, rng.choice((1, 2, 2, 2, 3)))
        ladder, status = rng.choice(LADDERS), rng.choice(statuses)
        payoffs, versions = rng.choices((0, 1), k=3), rng.choices(VERSIONS, k=3)
        if not ladder and status in ("waiting", "aborted") and len(players) > 1:
            players[-1] = None
        seats = len(players)
        yield made_up(number, players, status, payoffs[:seats], ladder, versions[:seats])


def passes(wanted, match):
    pairing = match.setup.pairing
    ladder, versions = (pairing.ladder, pairing.versions) if pairing else ("", ("",) * 3)
    if wanted.status not in (None, match.status) or wanted.ladder not in (None, ladder):
        return False
    if wanted.player is None:
        return wanted.version in (None, *versions) and not (wanted.ended and not match.ending)
    if (seat := match.seat_of(wanted.player)) is None or (wanted.ended and not match.ending):
        return False
    rivals = [(name, versions[n]) for n, name in enumerate(match.players) if n != seat]
    return (
        wanted.outcome in (None, match.outcome(seat))
        and wanted.version in (None, versions[seat])
        and any(
            wanted.opponent in (None, name) and wanted.opponent_version in (None, version)
            for name, version in rivals or [("", "")]
        )
    )


def every_filter():
    statuses, ladders = (None, "waiting", "playing", "finished", "aborted"), (None, "main")
    for status, ladder in product(statuses, ladders):
        yield MatchFilter(status=status, ladder=ladder)
        for outcome, version, opponent, theirs in product(
            (None, "loss"), (None, "v1"), (None, "a-"), (None, "v1.")
        ):
            yield MatchFilter(
                player="a",
                status=status,
                ladder=ladder,
                outcome=outcome,
                version=version,
                opponent=opponent,
                opponent_version=theirs,
            )
    for player, version in product((None, "a", "nobody"), (None, "v1", "v9")):
        yield MatchFilter(ended=True, ladder="main", player=player, version=version)


async def all_pages(store, wanted, limit):
    pages, before = [], None
    while not pages or before:
        matches, before = await lists.find(store, wanted, before, limit)
        pages.append([match.setup.id for match in matches])
    return pages


@pytest.mark.parametrize(("labels", "seeks"), [(2, 1000), (30, 3)], ids=["merging", "scanning"])
def test_every_filter_gives_full_pages_of_just_its_matches(redis, monkeypatch, labels, seeks):
    monkeypatch.setattr(search, "_LABELS_A_CALL", labels)
    monkeypatch.setattr(search, "_SEEKS_A_CALL", seeks)
    matches = list(jumble(600))

    async def check(store):
        await put(store, matches)
        for wanted in every_filter():
            ids = [match.setup.id for match in reversed(matches) if passes(wanted, match)]
            limit = 1 + len(ids) // 3
            pages = [ids[start : start + limit] for start in range(0, len(ids), limit)] or [[]]
            assert await all_pages(store, wanted, limit) == pages, wanted

    with_store(redis, check)


def test_a_page_takes_no_more_reads_behind_four_times_the_hidden_matches(redis):
    shown = list(jumble(200))

    async def only_z(ladders):
        return {"z"}.intersection(ladders)

    async def reads(store, numbers):
        rest = ("a", "B"), "finished", (1, 0), "z", ("v1", "+")
        await put(store, [made_up(n, *rest) for n in numbers])
        redis.call("CONFIG", "RESETSTAT")
        for wanted in (MatchFilter(), MatchFilter(player="a"), MatchFilter(ladder="z")):
            page, _ = await lists.find(store, wanted, None, 5, only_z)
            in_view = [m for m in shown if not passes(MatchFilter(ladder="z"), m)]
            expected = [m.setup.id for m in reversed(in_view) if passes(wanted, m)]
            assert [match.setup.id for match in page] == expected[:5]
        return redis.call("INFO", "commandstats")["cmdstat_zrange"]["calls"]

    async def compare(store):
        await put(store, shown)
        few = await reads(store, range(1000, 3500))
        assert await reads(store, range(3500, 11_000)) == few

    with_store(redis, compare)


def test_a_page_takes_no_more_reads_under_ten_times_the_records(redis):
    def others(numbers):
        """Each has one value that a filter asks for, so no list of one field would help."""
        for n in numbers:
            ladder, versions = ("main", ("+", "v1.")) if n % 2 else ("z", ("v1", "+"))
            yield made_up(n, ("a", "B" if n % 2 else "a-"), "finished", (1, 0), ladder, versions)

    async def reads(store):
        counts = []
        for wanted in every_filter():
            redis.call("CONFIG", "RESETSTAT")
            await lists.find(store, wanted, None, 5)
            counts.append(
                redis.call("INFO", "commandstats").get("cmdstat_zrange", {}).get("calls", 0)
            )
        return counts

    async def compare(store):
        await put(store, [*jumble(200), *others(range(1000, 2000))])
        few = await reads(store)
        await put(store, list(others(range(2000, 12_800))))
        assert await reads(store) == few
        assert max(few) > 1

    with_store(redis, compare)


def test_trimming_leaves_nothing_in_any_list_or_index(redis):
    async def trim_all(store):
        await put(store, list(jumble(300, ("finished", "aborted"))))
        await lists.trim(store, 0, 0)
        return store.keys

    keys = with_store(redis, trim_all)
    with Redis.from_url(redis.url) as client:
        assert client.keys(keys.base + "*") == [keys.uptime.encode()]
