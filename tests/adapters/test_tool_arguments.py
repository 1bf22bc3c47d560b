import pytest

from adapters.http.tool_call import arguments_of
from policy import InputError


def test_an_argument_that_a_model_gives_twice_is_refused():
    assert arguments_of({"arguments": '{"order_id": "#W1"}'}) == {"order_id": "#W1"}
    with pytest.raises(InputError, match='"order_id" is given twice'):
        arguments_of({"arguments": '{"order_id": "#W2", "order_id": "#W1"}'})
