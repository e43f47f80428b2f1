"""Cameras, buttons, boxes, phones, the microphone and the speaker."""
