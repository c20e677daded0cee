import asyncio

from pencilpit.store.batching import Coalescer


def test_askers_share_a_call_but_never_one_that_began_before_they_asked():
    calls = []

    async def count(question):
        calls.append(question)
        answer = calls.count(question)
        await asyncio.sleep(0.01)
        return answer

    async def ask():
        sharer = Coalescer(count)
        early = asyncio.gather(*map(sharer.ask, "aab"))
        while not calls:
            await asyncio.sleep(0)
        return await asyncio.gather(early, sharer.ask("a"))

    assert asyncio.run(ask()) == [[1, 1, 1], 2]
