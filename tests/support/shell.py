"""Using the panels around the canvas."""

import json
import re

from playwright.sync_api import expect


def press(page, name, *, exact=True):
    """With `exact` off, the name is how the button's text starts."""
    page.get_by_role("button", name=name if exact else re.compile(f"^{re.escape(name)}"), exact=exact).click()


def card(page, name):
    return page.locator(f"[data-dataset={json.dumps(name)}]")


def expect_verdict(page, verdict):
    expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", verdict)


def formula(page, within=".answer"):
    """A sum of products as it is shown: the variables summed over, and each dataset's outcomes and conditions."""

    def names(text):
        return {name.strip() for name in text.replace("\xa0", " ").split(",") if name.strip()}

    factors = {}
    for factor in page.locator(f"{within} .factor.read").all():
        outcomes, _, conditions = factor.locator(".probability").text_content().partition("(")[2][:-1].partition("|")
        factors[factor.locator(".source").text_content()] = (names(outcomes), names(conditions))
    return names(",".join(page.locator(f"{within} .sum sub").all_text_contents())), factors
