"""Publishing to an MQTT broker, and announcing gestures and controls to Home Assistant."""

import hashlib
import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar
from urllib.parse import unquote

from gestrel.controls import Level
from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.extras import require
from gestrel.outputs.fields import Payload
from gestrel.outputs.table import Table
from gestrel.outputs.targets.address import address_in
from gestrel.outputs.targets.scales import Scale
from gestrel.outputs.targets.target import FRESH_FOR, Send, SetLevel

PORTS = {"mqtt": 1883, "mqtts": 8883}
EXAMPLE = "mqtt://127.0.0.1/gestrel/hall"
KEEP_ALIVE = 5
"""Seconds of silence before the broker is asked whether it is still there."""
RETRY = 1
"""Seconds between attempts to connect."""
LONGEST_TOPIC = 1000
"""Characters, well inside the protocol's 65,535 bytes."""
LEVELS_A_SECOND = 10.0
"""About as many commands as a Zigbee lamp can follow."""
VALUE = "{value}"

log = logging.getLogger("gestrel")


class MqttTopic:
    """A topic at a broker.

    Attributes:
        entity: Its identifier in Home Assistant, if it is announced there.
    """

    def __init__(self, table: Table, component: str, description: dict[str, Any]) -> None:
        self._address = address_in(table, "mqtt", PORTS, EXAMPLE)
        self._component, self._description = component, description
        self._topic = topic = unquote(self._address.path[1:])
        if not 0 < len(topic) <= LONGEST_TOPIC or {*topic} & {*"+#"} or not topic.isprintable():
            raise table.error("mqtt needs a topic, without + or #", f'Write mqtt = "{EXAMPLE}"')
        self.entity = None
        if table.get("home_assistant", bool, "true", False):
            if "payload" in table.values:
                cause = "has a payload, but Home Assistant needs the usual message"
                raise table.error(cause, "Remove payload or home_assistant")
            self.entity = f"gestrel_{hashlib.sha256(topic.encode()).hexdigest()[:12]}"

    def __str__(self) -> str:
        return f"publish {self._topic} at {self._address}"

    def announce(self, client: Any) -> None:
        """Describe the entity. The broker keeps this for when Home Assistant next starts."""
        if self.entity:
            description = {
                **self._description,
                "unique_id": self.entity,
                "state_topic": self._topic,
                "device": {"identifiers": [self.entity], "name": self._topic.replace("/", " ")},
            }
            topic = f"homeassistant/{self._component}/{self.entity}/config"
            client.publish(topic, json.dumps(description), retain=True)

    @contextmanager
    def _link(self) -> Iterator["_Link"]:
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
            yield link
        finally:
            link.close()


class Mqtt(MqttTopic):
    """`mqtt = "mqtt://127.0.0.1/gestrel/hall"`"""

    settings: ClassVar[tuple[str, ...]] = (*Payload.settings, "home_assistant")

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        super().__init__(table, "event", {"name": "Gesture", "event_types": gestures})
        self._payload = Payload(table)

    @contextmanager
    def connect(self) -> Iterator[Send]:
        def send(event: Event, held: bool | None) -> None:
            extra = {"event_type": event.label} if self.entity else {}
            link.publish(self._topic, self._payload.text(event, held, **extra))

        with self._link() as link:
            yield send


class MqttLevel(MqttTopic):
    """`mqtt = "mqtt://127.0.0.1/gestrel/dimmer"`"""

    settings: ClassVar[tuple[str, ...]] = ("payload", "home_assistant", "rate", *Scale.settings)

    def __init__(self, table: Table) -> None:
        super().__init__(table, "sensor", {"name": "Level", "state_class": "measurement"})
        self._scale, example = Scale(table), """'{"brightness": {value}}'"""
        self._payload: str = table.get("payload", str, example, VALUE)
        if VALUE not in self._payload:
            raise table.error(f"payload has no {VALUE}", f"Write it like payload = {example}")
        self.interval: float = 1 / table.number("rate", LEVELS_A_SECOND, 0.5, 1000)

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        sent = None

        def set_level(level: Level) -> None:
            nonlocal sent
            if (payload := self._payload.replace(VALUE, str(self._scale(level.value)))) != sent:
                link.publish(self._topic, payload)
                sent = payload
                link.wait_until_read(self._topic)

        with self._link() as link:
            yield set_level


class _Link:
    """A connection that paho keeps trying to restore. Each outage is logged once."""

    def __init__(self, target: MqttTopic, client: Any) -> None:
        self._target, self._client = target, client
        self._up, self._answered = threading.Event(), threading.Event()
        self._fault: str | None = None
        client.on_connect = self._on_connect
        client.on_unsubscribe = lambda *_: self._answered.set()
        client.on_connect_fail = lambda *_: self._on_fault("the broker cannot be reached")
        client.on_disconnect = lambda *_: self._on_fault("the broker has gone")

    def publish(self, topic: str, payload: str) -> None:
        # Quality of service 0 is the only one that paho does not send again after an outage.
        if (
            not self._up.wait(0 if self._fault else FRESH_FOR)
            or self._client.publish(topic, payload).rc
        ):
            raise self._error(self._fault or "the broker does not answer")

    def wait_until_read(self, topic: str) -> None:
        """Wait for the broker to catch up, or to be lost, so that no backlog gathers on the way."""
        self._answered.clear()
        self._client.unsubscribe(topic)  # changes nothing, and is answered in its turn
        while self._fault is None and not self._answered.wait(RETRY):
            pass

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
