"""Prints the script of the step "Check" of the workflow in a page: workflow.py PAGE"""

import re
import sys
from pathlib import Path

import yaml

page = Path(sys.argv[1]).read_text("utf-8")
workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
steps = workflow["jobs"]["conformance"]["steps"]
print(next(step["run"] for step in steps if step.get("name") == "Check"))
