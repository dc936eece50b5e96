"""A family's site, from its first invitation on, and the ways to ask people who are outside it."""

import base64
import json
import re
import subprocess

import pytest
from conftest import eventually
from playwright.sync_api import expect
from test_asking import use_tool


def join(page, invitation, nickname):
    page.goto(invitation)
    page.get_by_label("Your nickname").fill(nickname)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", name="Got a tune")).to_be_visible()
    page.wait_for_load_state()
    return page


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_new_site_goes_from_an_invitation_through_a_guests_answer_to_the_notice(site, person, has_scripts):
    site.run("site", "--name", "The Okafors", "--access", "members", "--contact", "ada@example.org")
    host = site.log_in(person(java_script_enabled=has_scripts), "host")
    steps = host.locator("#next-steps")
    expect(steps).to_contain_text(re.compile("Invite people.*Add music.*Turn on notices", re.DOTALL))
    steps.get_by_role("button", name="Invite people").click()
    first = host.get_by_label("The invitation").input_value()
    host.goto("/admin/users")
    host.get_by_role("link", name="Show link").click()
    expect(host.get_by_label("The invitation")).to_have_value(first)
    expect(host.get_by_role("img", name="QR code")).to_be_visible()
    host.get_by_role("button", name="Fresh link").click()
    expect(host.get_by_label("The invitation")).not_to_have_value(first)
    invitation = host.get_by_label("The invitation").input_value()

    bo = person(java_script_enabled=has_scripts)
    for path in ("/", first):
        bo.goto(path)
        expect(bo.get_by_text("To reach the host: ada@example.org")).to_be_visible()
    join(bo, invitation, "bo")
    cy = join(person(java_script_enabled=has_scripts), invitation, "cy")
    host.goto("/admin")
    expect(steps).not_to_contain_text("Invite people")

    bo.locator("[type=file]").set_input_files(site.ode)
    bo.get_by_label("Where did you hear it?").fill("Gran sang it")
    bo.get_by_role("button", name="Post it").click()
    bo.get_by_role("link", name="Ask someone outside").click()
    bo.get_by_role("button", name="Make a guest link").click()
    link = bo.get_by_label("The guest link").input_value()
    cy.goto("/inbox")
    cy.get_by_role("link", name="bo posted a new whistle “Gran sang it”").click()
    cy.get_by_label("Which song is it?").fill("Silent Night")
    cy.get_by_role("button", name="Guess").click()
    expect(cy.locator("#guesses")).to_contain_text("Silent Night")

    cousin = person(java_script_enabled=has_scripts, expected=["404"])
    cousin.goto(link)
    with cousin.expect_response("**/audio") as heard:
        cousin.locator("[data-play]" if has_scripts else "audio").press("Space")
    assert heard.value.ok and cousin.get_by_role("navigation").count() == 0
    cousin.get_by_label("Which song is it?").fill("Joyful, Joyful")
    cousin.get_by_label("Your nickname").fill("Di")
    cousin.get_by_role("button", name="Guess").click()
    expect(cousin.get_by_text("Your guess is in")).to_be_visible()
    expect(cousin.locator("main")).not_to_contain_text(re.compile("Silent Night|Ode to Joy|ode-to-joy"))

    bo.goto("/inbox")
    bo.get_by_role("link", name="Di (guest) guessed Joyful, Joyful").click()
    bo.get_by_role("button", name=re.compile("That’s it.*Joyful")).click()
    expect(bo.locator(".answer")).to_contain_text("Solved by Di (guest)")
    cy.goto("/inbox")
    expect(cy.get_by_role("link", name=re.compile("Solved: .* is Joyful, Joyful"))).to_be_visible()
    cousin.goto(link)
    expect(cousin.get_by_role("heading", level=1)).to_have_text("Joyful, Joyful")

    bo.reload()
    use_tool(bo, "Guest link")
    bo.get_by_role("button", name="End the link").click()
    expect(bo.get_by_role("button", name="Make a guest link")).to_be_visible()
    cousin.reload()
    expect(cousin.get_by_text("This guest link has ended")).to_be_visible()

    cy.goto("/following")
    cy.get_by_role("button", name="Stop following everything").click()
    expect(cy.get_by_role("button", name="Follow everything")).to_be_visible()


def test_a_whistle_is_downloaded_as_a_small_video(site, person):
    page = person()
    page.goto(f"/w/{site.post()}")
    page.get_by_text("More", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as a video").click()
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", download.value.path()]
    video = json.loads(subprocess.check_output(command))
    assert download.value.suggested_filename.endswith(".mp4")
    assert [stream["codec_name"] for stream in video["streams"]] == ["h264", "aac"]
    assert round(float(video["format"]["duration"])) == 7 and int(video["format"]["size"]) < 200_000


# What a phone does with the manifest's share target, since a desktop has no share sheet.
SHARE = """async (base64) => {
    const { share_target: target } = await (await fetch("/manifest.webmanifest")).json();
    const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], "Mémo.wav"));
    const { action, method, enctype } = target;
    const form = Object.assign(document.createElement("form"), { action, method, enctype });
    const input = { type: "file", name: target.params.files[0].name, files: files.files };
    form.append(Object.assign(document.createElement("input"), input));
    document.body.append(form);
    form.submit();
}"""
HAS_WORKER = "async () => (await navigator.serviceWorker.getRegistration('/shared-file/'))?.active?.state"


def test_a_file_shared_from_another_app_goes_straight_to_the_candidates(site, person):
    sound = base64.b64encode(site.ode.read_bytes()).decode()
    page = person()
    page.goto("/about")
    eventually(lambda: page.evaluate(HAS_WORKER) == "activated")
    page.evaluate(SHARE, sound)
    expect(page.locator(".candidates li").first).to_contain_text("Ode to Joy")
    assert site.run("list") == [] and page.evaluate("caches.keys()") == []
    page.get_by_label("Your nickname").fill("ada")
    page.get_by_role("button", name="Post it").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Mémo.wav")

    unready = person(service_workers="block")
    unready.goto("/about")
    unready.evaluate(SHARE, sound[:4000])
    expect(unready.get_by_text("The shared file did not arrive")).to_be_visible()
