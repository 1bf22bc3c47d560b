"""The release kept no list of each person's cases."""

from adapters.redis import cases


async def test_the_cases_that_the_release_stored_are_found_by_their_person(airline, monkeypatch):
    monkeypatch.setattr(cases, "_INDEXED_AT_ONCE", 2)
    me = airline.customer("anyone")
    store, redis, key = me.store.cases, me.database.redis, me.database.key
    assert not await redis.keys(key("cases-of", "*"))
    stored = [await store.case(str(each)) for each in range(1, await store.next_case())]
    assert len(stored) > 2
    for case in stored:
        assert await store.cases_of(case.person) == [
            each for each in stored[::-1] if each.person == case.person
        ]
    # It is done once.
    await redis.delete(key("cases-of", stored[0].person))
    assert await store.cases_of(stored[0].person) == []
