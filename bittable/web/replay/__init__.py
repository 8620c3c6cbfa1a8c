"""The replay page: a radio log, played back in the browser."""
