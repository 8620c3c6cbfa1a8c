"""The replay page: a radio log, as steps to play back."""
