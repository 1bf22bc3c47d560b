import pytest

from tests.shopping import Shopper


@pytest.fixture
async def maya(memory):
    """With no model."""
    return await Shopper(memory).link()


@pytest.fixture
async def read(memory):
    """The same customer, with a scripted model."""
    return await Shopper(memory, has_model=True).link()
