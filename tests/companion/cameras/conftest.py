from contextlib import ExitStack

import pytest

from companion.devices.cameras import Feed, Mode, source_for


@pytest.fixture
def statuses():
    return []


@pytest.fixture
def open_feed(statuses):
    with ExitStack() as stack:

        def opened(source, **mode):
            mode = Mode(**{"size": (128, 72), "fps": 50, **mode})
            return stack.enter_context(Feed(source_for(str(source), mode), statuses.append))

        yield opened
