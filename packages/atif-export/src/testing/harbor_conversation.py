"""Prints the whole conversation that Harbor's own exporter makes of the trajectory at argv[1]."""

import json
import sys
from pathlib import Path

from harbor.utils.traces_utils import extract_conversations_from_trajectory

run = dict.fromkeys(["agent_name", "model_name", "model_provider", "start_time", "run_id"])
episodes = extract_conversations_from_trajectory(Path(sys.argv[1]), run)
print(json.dumps(episodes[-1]["conversations"]))
