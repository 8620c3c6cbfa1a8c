"""Feeds the spectator page from a broker that may come and go."""

import asyncio
import time
from typing import NoReturn

from bittable.messages import say
from bittable.pages.watch.registry import TOPICS, TableRegistry
from gateway.log.record import Clock
from gateway.mqtt.connection import (
    STEADY_S,
    Broker,
    BrokerAway,
    BrokerRefused,
    connect,
    retry_wait_s,
)


async def feed(registry: TableRegistry, broker: Broker, clock: Clock, *, alone: bool) -> NoReturn:
    """Unless `alone`, a gateway reports the broker's faults, and must not be stopped."""
    failures, has_connected, told_back = 0, False, False
    while True:
        connected_at = None
        try:
            async with connect(broker) as client:
                # With no stored session QoS 1 would save nothing, and a broker lets only a few
                # such messages out at a time, so that everything else would queue behind them.
                await client.subscribe(*TOPICS)
                if failures and alone and not told_back:
                    told_back = True
                    say(f"Connected to {broker}.")
                connected_at, has_connected = time.monotonic(), True
                registry.set_connected(True)
                while True:
                    topic, payload = await client.receive()
                    registry.on_mqtt_message(topic, payload, clock() / 1000)
        except (BrokerAway, BrokerRefused) as error:
            if alone and isinstance(error, BrokerRefused) and not has_connected:
                raise
            if connected_at and time.monotonic() > connected_at + STEADY_S:
                failures, told_back = 0, False
            if alone and not failures:
                say(f"bittable: {str(error).rstrip('.')}. Still trying.")
        registry.set_connected(False)
        await asyncio.sleep(retry_wait_s(failures))
        failures += 1
