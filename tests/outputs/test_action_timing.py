from dataclasses import replace

import pytest

SPACE = {"gesture": "clap", "keys": "space"}
ARMING = {"gesture": "wave", "seconds": 5}


@pytest.fixture
def outcomes(acting):
    def outcomes(events, *actions, **settings):
        with acting(*actions, dry_run=True, **settings) as dispatcher:
            for event in events:
                dispatcher.dispatch(event)
        return [dispatcher.reports.take().outcome for _ in range(dispatcher.reports.qsize())]

    return outcomes


def test_an_action_cools_down_from_when_it_last_acted(outcomes, event):
    claps = [event("clap", at) for at in (1, 2.5, 3.1)]
    assert outcomes(claps, SPACE, cooldown=2) == ["dry run", "cooling down", "dry run"]
    assert outcomes(claps, {**SPACE, "cooldown": 0}, cooldown=2) == ["dry run"] * 3


def test_gestures_act_only_while_they_follow_the_arming_one_closely(outcomes, event):
    events = [event("clap", 1), event("wave", 3), *(event("clap", at) for at in (8.5, 13, 30))]
    expected = ["not armed", "armed", "dry run", "dry run", "not armed"]
    assert outcomes(events, SPACE, arming=ARMING) == expected


def test_arming_and_cool_downs_are_for_each_person(outcomes, event):
    def by(person, *what):
        return replace(event(*what), person=person)

    events = [by(1, "wave", 1), by(2, "clap", 2), by(1, "clap", 3)]
    assert outcomes(events, SPACE, arming=ARMING) == ["armed", "not armed", "dry run"]
    events = [by(1, "clap", 1), by(2, "clap", 1), by(1, "clap", 1.2)]
    assert outcomes(events, SPACE) == ["dry run", "dry run", "cooling down"]


def test_an_event_that_an_outage_held_back_neither_acts_nor_arms(outcomes, event):
    assert outcomes([event("clap", late=1)], SPACE) == ["dry run"]
    assert outcomes([event("clap", late=60)], SPACE) == ["dropped"]
    events = [event("wave", 1, late=60), event("clap", 63)]
    assert outcomes(events, SPACE, arming=ARMING) == ["not armed"]


def test_a_dry_run_contacts_nothing(outcomes, event, web):
    assert outcomes([event()], {"webhook": f"http://{web.host}/"}) == ["dry run"]
    assert web.requests.empty()
