"""Publishing a table to an MQTT broker, live or from a log."""
