"""MicroPython for the Pico buzzer box."""
