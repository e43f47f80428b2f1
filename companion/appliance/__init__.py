"""What lets a table be plugged in and forgotten: its checks, its watchdog and its System page."""
