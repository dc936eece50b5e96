import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from test_asking import use_tool

# Short enough for a name. It would leave an element or an attribute called "x" wherever it was not escaped.
MARKUP = "\" x='1' x \"></textarea></title><x>&lt;"


def settle(page):
    page.wait_for_load_state("load")
    if page.locator("[data-queue]").count():
        page.locator("#round, [data-done]:not([hidden])").wait_for()


def test_markup_in_every_field_stays_text(site, person):
    site.run("genres", "add", MARKUP)
    clip = shutil.copy(site.ode, site.home / '<x x="1">.wav')
    ada, bo = person(), person()
    ada.goto("/")
    ada.get_by_label("choose a file").set_input_files(clip)
    ada.get_by_label("Where did you hear it?").fill(MARKUP)
    ada.get_by_label("Genre").select_option(MARKUP)
    ada.get_by_label("Your nickname").fill(MARKUP)
    ada.get_by_role("button", name="Post it").click()
    expect(ada.get_by_role("heading", level=1)).to_have_text('<x x="1">.wav')
    [asked] = [row["id"] for row in site.run("list")]
    site.run("edit", asked, f"--field={MARKUP.replace('=', '')}={MARKUP}", user=MARKUP)
    use_tool(ada, "Edit")
    ada.get_by_label("Title optional").fill(MARKUP)
    ada.get_by_role("button", name="Save").click()

    bo.goto("/guess")
    bo.get_by_text("Add the artist").click()
    for label in ("Which song is it?", "Artist", "Note"):
        bo.get_by_label(label, exact=True).fill(MARKUP)
    link = 'https://example.org/"x="1"><x>'
    bo.get_by_label("Where to hear it").fill(link)
    bo.get_by_label("Your nickname").fill("b" + MARKUP)
    assert bo.locator("x, [x]").count() == 0
    bo.get_by_role("button", name="Guess").click()
    anchor = ada.get_by_role("link", name="Listen at example.org")
    expect(anchor).to_have_attribute("href", link)
    expect(anchor).to_have_attribute("rel", "nofollow ugc noopener")
    ada.get_by_role("button", name=re.compile("That’s it.*textarea")).click()
    expect(ada.get_by_role("heading", level=1)).to_have_text(f"{MARKUP} by {MARKUP}")
    assert ada.title() == f"{MARKUP} · Whistle" and ada.locator("x, [x]").count() == 0

    profile = ada.locator("#introduction a").get_attribute("href")
    site.run("users", "role", MARKUP, "admin")
    site.run("channels", "create", MARKUP, user=MARKUP)
    for command in (["say", MARKUP], ["comment", asked], ["report", asked]):
        site.run(*command, MARKUP, user=MARKUP)
    site.run("moderate", "ban", "b" + MARKUP, "--reason", MARKUP)
    room = "/c/" + quote(MARKUP, safe="")
    paths = ["", "/edit", "/delete", "/similar", "/share"]
    for path in [f"/w/{asked}{part}" for part in paths] + [
        site.run("share", asked, "--guests", user=MARKUP)[0]["path"],
        profile,
        "/whistles",
        "/mine",
        "/inbox",
        "/following",
        "/account",
        "/logout",
        "/channels",
        *[room + part for part in ("", "/members", "/delete")],
        *[f"/admin/{part}" for part in ("users", "reports", "log?show=standing")],
        "/account/delete",
    ]:
        ada.goto(path)
        shown = ada.locator("[name=name]").input_value() if path == "/account" else ada.locator("main").text_content()
        assert MARKUP in shown and ada.locator("x, [x]").count() == 0, path
    ada.goto("/whistles")
    ada.get_by_role("searchbox").fill(MARKUP)
    ada.get_by_role("button", name="Search").click()
    expect(ada.get_by_role("searchbox")).to_have_value(MARKUP)
    bo.goto("/")
    bo.get_by_label("choose a file").set_input_files(site.ode)
    expect(bo.locator(".candidates")).to_contain_text(MARKUP)
    assert ada.locator("x, [x]").count() + bo.locator("x, [x]").count() == 0


def populate(site):
    """Synthetic whistles and invented people."""
    samples = [site.ode.parent / name for name in ("amazing-grace.opus", "frere-jacques.mp3", "greensleeves.flac")]
    site.run("follow", "--genre", "folk", user="ada")
    stories = [
        ("Folk", "My gran sang it while she cooked"),
        ("Pop", "From an advert, some time in the nineties"),
        ("Jazz", ""),
    ]
    for number, (genre, comment) in enumerate(stories):
        other = site.post("--genre", genre, "--comment", comment, user=["bo", "cy"][number % 2], file=samples[number])
    site.run("accept", site.run("suggest", other, "Greensleeves", user="ada")[0]["id"], user="bo")
    site.run("import", site.ode.parent, "--field", "mood=calm, slow", user="ada")
    asked = site.post(
        "--visibility",
        "public",
        "--genre",
        "classical",
        "--title",
        "The one from the lift",
        "--comment",
        "It plays every morning at work.",
        user="ada",
    )
    site.run("reject", site.run("suggest", asked, "Jingle Bells", user="cy")[0]["id"], user="ada")
    guess = site.run(
        "suggest", asked, "Ode to Joy", "--artist", "Beethoven", "--note", "The last movement of the Ninth", user="bo"
    )[0]["id"]
    site.run("vote", guess, user="cy")
    site.run(
        "suggest",
        site.run("upload", site.ode.parent / "frere-jacques.mp3", user="cy")[0]["id"],
        "Are You Sleeping",
        user="bo",
    )
    site.run("comment", asked, "Which decade?", user="cy")
    site.run("comment", asked, "Did you mean this?", "--clip", samples[0], user="bo")
    site.run("users", "role", "ada", "admin")
    site.run("channels", "create", "choir", "--private", user="ada")
    site.run("channels", "invite", "choir", "bo", "cy", user="ada")
    site.run("channels", "join", "choir", user="bo")
    site.run("say", "choir", "Who remembers the alto line from Sunday?", user="ada")
    site.post("--channel", "choir", "--title", "Something like this", user="bo", file=samples[1])
    site.run(
        "moderate", "hide", site.run("say", "choir", "Oops", user="bo")[0]["id"], "--reason", "Asked for", user="bo"
    )
    site.run("report", other, "It is an advert, and not a question", user="cy")
    site.run("findable", "on", user="cy")
    return asked, guess


LONG_NAME = "Wolfeschlegelsteinhausenbergerdorffsenio"
LONG_TITLE = "Supercalifragilisticexpialidocious" * 2 + " and other songs that my grandmother would sing on Sundays"


def crowd(site):
    """The longest names that are allowed, and fifty guesses on each of two whistles."""
    site.run("site", "--name", "The Tuesday Evening Community Choir", "--contact", f"{LONG_NAME}@example.org")
    site.run("users", "add", LONG_NAME)
    site.run("findable", "on", user=LONG_NAME)
    site.run("channels", "create", LONG_NAME, user="ada")
    site.run("channels", "join", LONG_NAME, user=LONG_NAME)
    site.run("say", LONG_NAME, LONG_TITLE, user=LONG_NAME)
    site.run("users", "invite", "--uses", "30", "--channel", LONG_NAME, user="ada")
    details = ["--title", LONG_TITLE, "--comment", LONG_TITLE, "--visibility", "public"]
    own = site.post(*details, "--channel", LONG_NAME, "--field", f"{LONG_NAME}={LONG_TITLE}", user="ada")
    other = site.post(*details, user=LONG_NAME)
    token = site.run("users", "token", LONG_NAME)[0]["token"]
    guesses = [
        {
            "request": "AddSuggestion",
            "body": {"whistle": whistle, "title": f"{LONG_TITLE} {number}", "artist": LONG_NAME},
        }
        for whistle in (own, other)
        for number in range(50)
    ]
    batch = Request(f"{site.url}/api/v1/batch", json.dumps(guesses).encode())
    batch.add_header("Authorization", f"Bearer {token}")
    build_opener(ProxyHandler({})).open(batch).close()
    site.run("report", other, LONG_TITLE, user="bo")
    return own, other, site.run("share", own, "--guests", user="ada")[0]["path"]


# A link in a sentence is as tall as its line, and the slider over a waveform is not drawn.
TOO_SMALL = """[...document.querySelectorAll("a, button, summary, select, input")].filter((control) => {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    const isInText = control.matches("a") && getComputedStyle(control).display === "inline";
    return control.checkVisibility() && !isInText && !control.matches(".skip") && Math.min(width, height) < 23.5;
}).map((control) => control.outerHTML.slice(0, 120))"""

# Two looks cover both palettes and both layouts. Pictures are wanted of all four.
LOOKS = [(320, "dark"), (1280, "light")] + ([(390, "light"), (1280, "dark")] if os.environ.get("SCREENSHOTS") else [])


@pytest.mark.parametrize(("width", "scheme"), LOOKS)
def test_every_page_passes_axe_and_fits_the_screen(site, person, scheme, width):
    asked, guess = populate(site)
    own, other, guest_link = crowd(site)
    page = person(
        permissions=["microphone", "notifications"],
        color_scheme=scheme,
        viewport={"width": width, "height": 800},
        has_touch=width < 600,
        expected=["404"],
    )

    faults = []

    def inspect(name):
        settle(page)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{width}-{scheme}-{name}.png", full_page=True)
        results = Axe().run(page)
        if results.violations_count:
            faults.append(f"{name}: {results.generate_report()}")
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"{name} is wider than the screen")
        faults.extend(f"{name}: too small to press: {control}" for control in page.evaluate(TOO_SMALL)[:3])

    for name, path in {
        "home": "/",
        "login": "/login",
        "signup": "/signup",
        "missing": "/w/000000000000",
        "outside": "/inbox",
        "guest": guest_link,
    }.items():
        page.goto(path)
        inspect(name)
    site.log_in(page, "ada")
    pages = {
        "whistle": f"/w/{asked}",
        "posted": f"/w/{asked}?posted=now",
        "profile": "/u/bo",
        "empty": "/whistles?search=zzz",
    }
    pages |= {part: f"/w/{asked}/{part}" for part in ("edit", "delete", "similar")}
    pages |= {name: f"/{name}" for name in ("whistles", "guess", "inbox", "following", "mine", "account", "logout")}
    pages |= {"channels": "/channels", "room": "/c/choir", "members": "/c/choir/members", "share": f"/w/{asked}/share"}
    pages |= {"report": f"/report/{guess}", "leaving": "/account/delete", "admin": "/admin"}
    pages |= {"guesses": "/guesses", "leaders": "/leaders", "questions": "/"}
    pages |= {"takes": "/takes", "trim": f"/w/{asked}/trim", "many": "/mine/edit?all=1", "folder": "/mine?field=mood"}
    pages |= {"memo": "/w/" + site.run("list", "--field", "mood", user="ada")[0]["id"]}
    pages |= {"about": "/about", "trust": "/trust", "site": "/admin/site"}
    pages |= {"tunes": "/tunes?search=the"}
    pages |= {"people": "/admin/users", "reports": "/admin/reports", "hidden": "/admin/log?show=standing"}
    pages |= {"crowded": f"/w/{other}", "crowded-own": f"/w/{own}", "guests": f"/w/{own}/share"}
    pages |= {"long-room": f"/c/{LONG_NAME}", "long-members": f"/c/{LONG_NAME}/members", "long": f"/u/{LONG_NAME}"}
    pages |= {"publish": "/mine/publish?all=1", "edits": "/mine/edits", "ban": f"/admin/ban?subject={LONG_NAME}"}
    for name, path in pages.items():
        page.goto(path)
        inspect(name)
    for name, path, summary in [
        ("more", f"/w/{asked}", "#more summary"),
        ("renaming", "/mine", ".rename summary"),
        ("managing", "/admin/users", f".manage summary:has-text('{LONG_NAME}')"),
    ]:
        page.goto(path)
        page.locator(summary).first.click()
        inspect(name)
    site.run("accept", guess, user="ada")
    page.goto(f"/w/{asked}")
    inspect("solved")
    page.goto("/")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    inspect("recording")
    page.goto("/")
    page.get_by_label("choose a file").set_input_files(site.ode)
    page.locator(".candidates").wait_for()
    inspect("review")
    assert not faults, "\n".join(faults)


def test_a_first_load_is_under_100_kb_and_the_site_can_be_installed(site, person):
    site.run("upload", *[site.ode] * 20, "--comment", "From an advert, some time in the nineties")
    guest_link = site.run("share", site.run("list")[0]["id"], "--guests")[0]["path"]
    for path in ("/", "/whistles", "/guess", f"/w/{site.run('list')[0]['id']}", guest_link):
        page = person()
        page.goto(path)
        settle(page)
        size = page.evaluate("""performance.getEntries().filter(entry => !entry.name.endsWith('/audio'))
            .reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)""")
        print(f"{path}: {size} bytes")
        assert 20_000 < size < 100_000, path
    errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
