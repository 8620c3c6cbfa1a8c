"""How every topic begins. Reading them needs no MQTT library."""

LIVE_PREFIX = "bittable/v1"
REPLAY_PREFIX = "bittable-replay/v1"
