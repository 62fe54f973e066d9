import asyncio
import random

from afterword.judge.gate import Gate, Throttle, urgent


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def test_an_urgent_call_finds_a_place_during_a_backfill_and_goes_first_when_there_is_none():
    async def scene():
        gate, inside, leave = Gate(16), [], asyncio.Semaphore(0)

        async def call(name):
            urgent.set(name != "backfill")
            async with gate:
                inside.append(name)
                await leave.acquire()

        calls = [asyncio.create_task(call(name)) for name in ["backfill"] * 40 + ["first", "second"]]
        await settle()
        assert inside == ["backfill"] * 15 + ["first"]
        leave.release()
        await settle()
        assert inside[16:] == ["second"]
        for each in calls:
            each.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        assert gate.inside == 0

    asyncio.run(scene())


def rounds(throttle, count, refuses):
    """Fills the throttle again and again. Returns each round's calls that were answered, and refused."""

    async def one_round():
        refused = 0
        while throttle.inside < int(throttle.limit):
            await throttle.__aenter__()
            if refuses(throttle.inside):
                refused += 1
                throttle.refused(None)
                await throttle.__aexit__()
        for _ in range(answered := throttle.inside):
            throttle.answered()
            await throttle.__aexit__()
        return answered, refused

    return [asyncio.run(one_round()) for _ in range(count)]


def test_it_settles_at_what_the_provider_takes_and_is_back_within_four_rounds():
    throttle = Throttle(64)
    limited = rounds(throttle, 20, lambda in_flight: in_flight > 8)
    assert {answered for answered, _ in limited} == {8}
    assert max(refused for _, refused in limited[1:]) <= 3
    assert rounds(throttle, 5, lambda _: False)[-1] == (64, 0)


def test_a_429_now_and_then_narrows_nothing():
    draw = random.Random(1).random
    assert {answered for answered, _ in rounds(Throttle(64), 100, lambda _: draw() < 0.2)} == {64}


def test_a_provider_that_takes_nothing_is_asked_only_as_often_as_it_says():
    async def pause(throttle):
        async with throttle:
            return throttle.refused(3)

    throttle = Throttle(4)
    assert [asyncio.run(pause(throttle)) for _ in range(8)] == [0] * 6 + [3] * 2
