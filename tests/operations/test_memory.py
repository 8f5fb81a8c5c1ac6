from repomesh_operations.core import memory
from repomesh_operations.core.memory import Memory


async def test_what_is_remembered_is_bounded_by_its_size(monkeypatch):
    monkeypatch.setattr(memory, "MAX_ENTRIES", 10)
    kept, computed = Memory(1), []

    async def recall(size):
        async def compute():
            computed.append(size)
            return [None] * size

        assert len(await kept.recall(size, compute)) == size

    for size in (2, 3, 2, 50, 50, 3, 5, 3, 2):
        await recall(size)

    assert computed == [2, 3, 50, 50, 5, 2]


async def test_a_small_answer_need_not_be_kept():
    kept, answers = Memory(1), iter([[1], [1, 2, 3], [4]])

    async def compute():
        return next(answers)

    recalled = [await kept.recall("key", compute, least=3) for _ in range(3)]

    assert recalled == [[1], [1, 2, 3], [1, 2, 3]]
