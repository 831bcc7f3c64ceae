import json

from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.event import Event, Measures, Quantity
from gestrel.core.records import event_of, record_of

numbers = st.floats(allow_nan=False, allow_infinity=False)
quantities, words = st.builds(Quantity, numbers, st.text()), st.none() | st.text()
measures = st.builds(Measures, words, quantities, quantities, quantities, words)
events = st.builds(
    Event, st.text(), *[numbers] * 4, measures, st.integers(1), st.tuples(numbers, numbers)
)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(events)
def test_an_event_comes_back_from_json_as_it_was(event):
    assert event_of(json.loads(json.dumps(record_of(event, decimals=None)))) == event
