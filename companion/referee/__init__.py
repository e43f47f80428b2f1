"""The referee: presses and scenes in, stored moves and the page's state out."""
