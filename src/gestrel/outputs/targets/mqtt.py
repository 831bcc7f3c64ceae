"""Publishing to an MQTT broker, and announcing the gestures to Home Assistant."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar
from urllib.parse import unquote

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.extras import require
from gestrel.core.records import record_of
from gestrel.outputs.table import Table
from gestrel.outputs.targets.address import address_in
from gestrel.outputs.targets.target import FRESH_FOR, Send

PORTS = {"mqtt": 1883, "mqtts": 8883}
EXAMPLE = "mqtt://127.0.0.1/gestrel/hall"
KEEP_ALIVE = 5
"""Seconds of silence before the broker is asked whether it is still there."""
RETRY = 1
"""Seconds between attempts to connect."""
LONGEST_TOPIC = 1000
"""Characters, well inside the protocol's 65,535 bytes."""

log = logging.getLogger("gestrel")


class Mqtt:
    """`mqtt = "mqtt://127.0.0.1/gestrel/hall"`

    Attributes:
        entity: Its identifier in Home Assistant, if it is announced there.
    """

    settings: ClassVar[tuple[str, ...]] = ("payload", "home_assistant")

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        self._address, self._gestures = address_in(table, "mqtt", PORTS, EXAMPLE), gestures
        self._topic = topic = unquote(self._address.path[1:])
        if not 0 < len(topic) <= LONGEST_TOPIC or {*topic} & {*"+#"} or not topic.isprintable():
            raise table.error("mqtt needs a topic, without + or #", f'Write mqtt = "{EXAMPLE}"')
        self._payload = table.get("payload", str, '"TOGGLE"') if "payload" in table.values else None
        self.entity = None
        if table.get("home_assistant", bool, "true", False):
            if self._payload is not None:
                cause = "has a payload, but Home Assistant needs the event itself"
                raise table.error(cause, "Remove payload or home_assistant")
            self.entity = f"gestrel_{hashlib.sha256(topic.encode()).hexdigest()[:12]}"

    def __str__(self) -> str:
        return f"publish {self._topic} at {self._address}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        library = require("paho.mqtt.client", package="paho-mqtt", subject=self)
        client = library.Client(library.CallbackAPIVersion.VERSION2)
        link = _Link(self, client)
        if self._address.login:
            client.username_pw_set(*self._address.login)
        if self._address.scheme == "mqtts":
            client.tls_set()
        client.reconnect_delay_set(RETRY, RETRY)
        client.connect_async(self._address.host, self._address.port, KEEP_ALIVE)
        client.loop_start()
        try:
            yield lambda event: link.publish(self._topic, self._message(event))
        finally:
            link.close()

    def announce(self, client: Any) -> None:
        """Describe an event entity. The broker keeps this for when Home Assistant next starts."""
        if self.entity:
            description = {
                "name": "Gesture",
                "unique_id": self.entity,
                "state_topic": self._topic,
                "event_types": self._gestures,
                "device": {"identifiers": [self.entity], "name": self._topic.replace("/", " ")},
            }
            topic = f"homeassistant/event/{self.entity}/config"
            client.publish(topic, json.dumps(description), retain=True)

    def _message(self, event: Event) -> str:
        if self._payload is not None:
            return self._payload
        extra = {"event_type": event.label} if self.entity else {}
        return json.dumps({**extra, **record_of(event)})


class _Link:
    """A connection that paho keeps trying to restore. Each outage is logged once."""

    def __init__(self, target: Mqtt, client: Any) -> None:
        self._target, self._client = target, client
        self._up = threading.Event()
        self._fault: str | None = None
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._on_fault("the broker cannot be reached")
        client.on_disconnect = lambda *_: self._on_fault("the broker has gone")

    def publish(self, topic: str, payload: str) -> None:
        # Quality of service 0 is the only one that paho does not send again after an outage.
        if (
            not self._up.wait(0 if self._fault else FRESH_FOR)
            or self._client.publish(topic, payload).rc
        ):
            raise self._error(self._fault or "the broker does not answer")

    def close(self) -> None:
        self._fault = "the connection is closed"
        self._client.disconnect()
        self._client.loop_stop()

    def _on_connect(self, client: Any, _: object, __: object, answer: Any, ___: object) -> None:
        if answer.is_failure:
            self._on_fault(f"the broker refused ({answer})")
        else:
            self._target.announce(client)
            self._fault = None
            self._up.set()

    def _on_fault(self, cause: str) -> None:
        self._up.clear()
        if self._fault is None:
            self._fault = cause
            log.warning("%s", self._error(cause))

    def _error(self, cause: str) -> OutputError:
        return OutputError(self._target, cause, "Check the address, the login and the broker")
