"""Runs trained models."""

import os

# ONNX Runtime's official builds send usage events to Microsoft, on Linux too, unless this is set
# before it is first imported. Its own switch in the API comes too late for the first event.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
