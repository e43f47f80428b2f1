"""Hears the call that follows a press: from a microphone, or from a recording."""
