"""From the bridge to the radio log and MQTT, and from a log back again."""
