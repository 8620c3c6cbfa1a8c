"""From the bridge to the radio log and MQTT, and from a log back again."""

import sys

from gateway.old_names import OldNameFinder

sys.meta_path.insert(0, OldNameFinder())
