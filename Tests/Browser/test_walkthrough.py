"""docs/walkthrough.md, step by step. With PICTURES=FOLDER it saves the walk-through's pictures there."""

import base64
import os
import re
from pathlib import Path

from playwright.sync_api import expect
from test_asking import post, record


def save_side_by_side(browser, name, screens):
    if "PICTURES" not in os.environ:
        return
    style = "margin: 10px; border: 1px solid #bbb; border-radius: 18px"
    images = (f'<img style="{style}" src="data:image/png;base64,{base64.b64encode(png).decode()}">' for png in screens)
    page = browser.new_page()
    page.set_content(f'<main style="display: inline-flex">{"".join(images)}</main>')
    page.locator("main").screenshot(path=Path(os.environ["PICTURES"]) / name, omit_background=True)
    page.close()


def test_the_walkthrough_leads_from_a_hum_to_an_answer(browser, person):
    phone = {"viewport": {"width": 390, "height": 760}, "permissions": ["microphone", "notifications"]}
    ada = person(**phone)
    bo = person(**phone)
    ada.goto("/")
    screens = [ada.screenshot()]
    record(ada, 7)
    expect(ada.locator(".candidates li").first).to_contain_text("Ode to Joy")
    screens.append(ada.screenshot())
    ada.get_by_label("Where did you hear it?").fill("At a wedding")
    post(ada, "ada")
    expect(ada.locator("#guesses")).to_contain_text("From the matcher")
    save_side_by_side(browser, "asking.png", [*screens, ada.screenshot()])

    bo.goto(ada.url.split("?")[0])
    bo.get_by_label("Which song is it?").fill("Joyful, Joyful")
    bo.get_by_label("Your nickname").fill("bo")
    screens = [bo.screenshot()]
    bo.get_by_role("button", name="Guess").click()
    accept = ada.get_by_role("button", name=re.compile("That’s it.*Joyful"))
    accept.scroll_into_view_if_needed()
    screens.append(ada.screenshot())
    accept.click()
    expect(bo.locator(".answer")).to_contain_text("Solved by bo")
    bo.evaluate("scrollTo(0, 0)")
    save_side_by_side(browser, "answering.png", [*screens, bo.screenshot()])
