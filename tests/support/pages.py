"""Using the table's page as a person would, by the names on its controls."""

from playwright.sync_api import expect


def button(within, name, exact=True):
    return within.get_by_role("button", name=name, exact=exact)


def dialog(page):
    return page.locator("dialog[open]")


def choose(page, *names):
    """Tap these in turn in the open dialog."""
    for name in names:
        button(dialog(page), name).click()


def from_menu(page, name):
    button(page, "Menu").click()
    choose(page, name)


def take_seat(page, name):
    from_menu(page, "Take a seat")
    choose(page, name)
    expect(page.locator(".standing")).to_contain_text(name)


def headline(page):
    return page.locator(".headline")


def check_fits(page):
    """On a TV nobody can scroll, so everything must be in view."""
    spill = page.evaluate(
        """() => [...document.querySelectorAll("main .panel, main .headline")]
            .filter((box) => box.getBoundingClientRect().bottom > innerHeight
                || box.scrollHeight > box.clientHeight + 1)
            .map((box) => box.className)"""
    )
    assert not spill


def expect_winners(page, state):
    """The page names the winners of this state of the rules, and nobody else."""
    title = page.locator(".headline.victory h2")
    expect(title).to_be_visible()
    assert tuple(s for s in state.seats if state.name(s) in title.inner_text()) == state.winners
