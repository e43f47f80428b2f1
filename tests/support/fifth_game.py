"""The game in the manual's page on adding one, run from the page itself."""

import re
from pathlib import Path
from types import SimpleNamespace

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"


def code(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))


_names = {"__name__": __name__}
exec(compile(code("python"), str(PAGE), "exec"), _names)
race = SimpleNamespace(**_names)
