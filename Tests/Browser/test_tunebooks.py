import re

from playwright.sync_api import expect
from test_asking import record
from test_every_page import MARKUP

ROWS = ".tunes li"


def test_anyone_searches_and_plays_what_the_matcher_knows(site, person):
    page = person(expected=["401"])
    page.goto("/")
    page.get_by_role("link", name="133 songs").click()
    page.get_by_role("searchbox").fill("love me tender")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(ROWS)).to_have_text([re.compile("Aura Lee.*Also called Love Me Tender", re.DOTALL)])
    with page.expect_response("**/api/v1/tunes/*/audio*"):
        page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.locator("details, [action*=remove]").count() == 0
    assert page.evaluate("fetch('/tunes/add', {method: 'POST', body: 'X:1'}).then(reply => reply.status)") == 401


def test_an_administrator_adds_files_and_removes_them(site, person):
    page = site.log_in(person(expected=["400"]), "host")
    good, bad = site.home / "good.abc", site.home / "bad.abc"
    good.write_text(f"X:1\nT:{MARKUP}\nT:{MARKUP}!\nK:C\nCDEF\n")
    bad.write_text("X:1\nT:Bad\nK:Z\nCDEF\n")
    page.goto("/tunes")
    page.get_by_text("Add records, scores or charts").click()
    form = page.locator("[data-add]")
    form.get_by_label("Book", exact=True).fill(MARKUP)
    form.get_by_label("Audio, ABC").set_input_files([bad, good, site.ode])
    form.get_by_role("button", name="Add").click()
    expect(form.get_by_role("alert")).to_contain_text("bad.abc, line 3")
    page.get_by_role("link", name="See what was added").click()
    expect(page.get_by_text("Added 2 tunes.")).to_be_visible()
    expect(page.locator(ROWS)).to_contain_text(["textarea"])
    assert page.locator("x, [x]").count() == 0 and site.run("list") == []

    page.get_by_role("button", name="Remove ode-to-joy").click()
    expect(page.locator(ROWS)).to_have_count(1)
    page.get_by_text("Remove this book").click()
    page.get_by_role("button", name="Remove the book").click()
    expect(page.get_by_text("knows 133 songs")).to_be_visible()


def test_an_administrator_teaches_a_song_by_humming_it(site, person):
    page = site.log_in(person(), "host")
    page.goto("/tunes")
    page.get_by_text("Teach a song by humming it").click()
    record(page, 7, button="Hum it")
    expect(page.get_by_label("Song", exact=True)).to_be_focused()
    page.get_by_label("Song", exact=True).fill("Our Anthem")
    page.get_by_label("Other titles").fill("The School Song\nOde to Joy")
    page.get_by_role("button", name="Teach it").click()
    expect(page.locator(ROWS)).to_contain_text(["Also called The School Song; Ode to Joy"])
    page.goto("/")
    page.get_by_label("choose a file").set_input_files(site.ode)
    expect(page.locator(".candidates li")).to_have_text([re.compile("Our Anthem.*Very likely")])


def test_an_administrator_sees_the_last_scan_and_corrects_a_tune(site, person):
    music = site.home / "music"
    music.mkdir()
    (music / "air.abc").write_text("X:1\nT:Air\nK:C\nCDEF\n")
    (music / "jig.abc").write_text("X:1\nT:Jig\nK:C\nGABc\n")
    (music / "<x>.zip").write_text("An archive.")
    site.run("tunes", "add", music)
    (music / "jig.abc").unlink()
    site.run("tunes", "scan")
    page = site.log_in(person(), "host")
    page.goto("/tunes")
    page.get_by_text("1 problem").click()
    expect(page.get_by_text("<x>.zip: It is an archive")).to_be_visible()
    page.get_by_role("link", name="1 tune has lost its file").click()
    expect(page.locator(ROWS)).to_have_text([re.compile("Jig.*file missing", re.DOTALL)])

    page.get_by_role("link", name="Correct Jig").click()
    page.get_by_label("Title", exact=True).fill("Slip Jig")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Correct Slip Jig").click()
    page.get_by_role("button", name="Use its file").click()
    expect(page.get_by_role("link", name="Correct Jig")).to_be_visible()
