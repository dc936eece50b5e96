import io
import re
import shutil
import subprocess
import zipfile

import mido
import pytest
from playwright.sync_api import expect
from test_asking import record, use_tool


def memos(site):
    """Twenty-one synthetic tones, two takes of a tune, and what else real folders hold."""
    folder = site.home / "Memos"
    for name in ("Skye 2019", "Ideas", "#recycle"):
        (folder / name).mkdir(parents=True)
    tones = [["-f", "lavfi", "-i", f"sine={300 + 10 * number}:d=1"] for number in range(21)]
    outputs = [["-map", str(number), folder / f"Skye 2019/201904{number + 1:02}_1805.wav"] for number in range(20)]
    outputs.append(["-map", "20", folder / "#recycle/old.wav"])
    subprocess.run(["ffmpeg", "-v", "error", *(word for words in tones + outputs for word in words)], check=True)
    shutil.copy(site.ode, folder / "Ideas/Café 1.wav")
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", site.ode, "-af", "atempo=1.2", folder / "Ideas/Café 2.flac"], check=True
    )
    for name in ("cover.jpg", ".Lullaby.m4a.icloud", "broken.mp3"):
        (folder / name).write_text("Not sound")
    return folder


def drop(page, folder):
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 100, "y": 100, "data": data})


def test_a_dropped_folder_is_browsed_hummed_at_and_edited_twenty_at_once(site, person):
    folder, sent = memos(site), []
    page = person(expected=["ERR_", "422"], viewport={"width": 1280, "height": 800}, timezone_id="Asia/Tokyo")
    site.log_in(page, "host")

    def lose_the_fifth_reply(route):
        sent.append(route)
        route.continue_() if len(sent) != 5 else route.abort()

    page.route("**/api/v1/whistles", lose_the_fifth_reply)
    drop(page, folder)
    expect(page.get_by_text("The import stopped")).to_be_visible()
    drop(page, folder)
    status = page.locator("[data-import] [role=status]")
    expect(status).to_have_text("26 of 26 files: 19 imported, 3 duplicate, 2 skipped, 1 failed, 1 needs you.")
    expect(page.locator(".outcomes li", has_text="icloud")).to_contain_text("Download")
    expect(page.locator(".total")).to_contain_text("22 whistles")
    assert len(site.run("list", "--all")) == 22

    page.get_by_text("Find one by whistling it").click()
    record(page, 7, button="Whistle")
    expect(page.locator(".candidates li").first).to_contain_text("Ideas/Café")

    for name in ("Memos", "Skye 2019"):
        page.get_by_role("navigation", name="Folders").get_by_role("link", name=name).click()
    expect(page.locator(".memos tbody tr").first).to_contain_text(re.compile("0:01.*Apr 20, 2019", re.DOTALL))
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Field", exact=True).fill("mood")
    page.get_by_label("Value").fill("calm, slow")
    page.get_by_role("button", name="Edit 20 whistles").click()
    expect(page.locator(".memos tbody tr", has_text="calm, slow")).to_have_count(20)
    first = site.run("list", "--field", "mood=slow", "--sort", "date", "--reverse")[0]
    assert first["recordedAt"] == "2019-04-01T09:05:00.000Z"

    page.get_by_text("Filter by field or date").click()
    page.get_by_label("Recorded from").fill("2019-04-18")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("[name=id]")).to_have_count(3)
    expect(page.get_by_role("button", name="Publish")).to_be_disabled()
    page.locator("[name=id]").first.click()
    page.locator("[name=id]").last.click(modifiers=["Shift"])
    page.get_by_role("button", name="Publish").click()
    page.get_by_label("Just something to hear").check()
    page.get_by_role("button", name="Publish 3 whistles").click()
    page.get_by_label("Select all").check()
    assert [row["question"] for row in site.run("list", "--visibility", "public")] == [False] * 3
    assert site.run("list", "--status", "open", user="bo") == []
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete 3 whistles").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()

    page.goto("/takes")
    expect(page.locator(".memos tbody tr")).to_have_count(2)
    page.locator(".group summary").click()
    expect(page.locator(".group [name=title]")).to_be_focused()
    page.keyboard.type("Lantern\n")
    expect(page.get_by_role("heading", name="Lantern 2 takes")).to_be_visible()
    assert [row["privateFields"] for row in site.run("list", "--field", "group of takes=Lantern")] == [
        ["group of takes"]
    ] * 2
    page.get_by_label("Select all").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert zipfile.ZipFile(download.value.path()).read("recordings/Ideas/Café 1.wav") == site.ode.read_bytes()


def test_a_memo_is_no_question_and_can_be_dated_trimmed_and_written_down(site, person):
    memo = site.post(
        "--visibility", "private", "--field", "key=D", "--field", "old=1", "--recorded", "2019-04-23T09:05Z"
    )
    page = site.log_in(person(timezone_id="Asia/Tokyo"), "host")
    page.goto(f"/w/{memo}")
    expect(page.locator("main")).not_to_contain_text(re.compile("guess|Found it", re.IGNORECASE), use_inner_text=True)
    notes = mido.MidiFile(file=io.BytesIO(page.request.get(f"/api/v1/whistles/{memo}/notes?format=midi").body()))
    pitches = [message.note for message in notes if message.type == "note_on"]
    assert [pitch - pitches[0] for pitch in pitches[:8]] == [0, 0, 1, 3, 3, 1, 0, -2]

    use_tool(page, "Edit")
    expect(page.get_by_label("Recorded")).to_have_value("2019-04-23T18:05")
    page.get_by_label("Recorded").fill("2018-01-02T09:00")
    page.get_by_label("Value of field 2").fill("")
    page.get_by_label("Name of field 3").fill("mood")
    page.get_by_label("Value of field 3").fill("calm")
    page.get_by_role("button", name="Save").click()
    use_tool(page, "Trim")
    page.get_by_label("Start", exact=True).fill("1")
    page.get_by_label("To seconds").fill("3.5")
    page.get_by_role("button", name="Save as a new whistle").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("ode-to-joy (part).flac")
    part, whole = site.run("list")
    assert (part["audio"]["seconds"], round(whole["audio"]["seconds"])) == (2.5, 7)
    for whistle in (part, whole):
        assert (whistle["fields"], whistle["recordedAt"]) == ({"key": "D", "mood": "calm"}, "2018-01-02T00:00:00.000Z")


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_row_is_played_renamed_and_starred_without_leaving_the_list(site, person, has_scripts):
    memo, _ = [site.post("--visibility", "private", "--title", title) for title in ("Idea", "Other")]
    page = site.log_in(person(java_script_enabled=has_scripts), "host")
    row = page.locator(".memos tbody tr").last
    assert len(row.locator(".bars").get_attribute("d")) > 100
    if has_scripts:
        row.get_by_role("checkbox").check()
        row.get_by_role("button", name="Play").click()
        page.wait_for_function(
            "() => parseFloat(document.querySelector('tbody').lastChild.style.cssText.slice(11)) > 0"
        )
    row.get_by_role("button", name="Star").click()
    expect(row.get_by_role("button", name="Star")).to_have_attribute("aria-pressed", "true")
    row.locator("summary").click()
    row.get_by_label("Name", exact=True).fill("Lantern <b>")
    row.get_by_role("button", name="Save").click()
    expect(row.get_by_role("link", name="Lantern <b>")).to_be_visible()
    expect(row.get_by_role("checkbox")).to_be_checked(checked=has_scripts)
    if has_scripts:
        expect(row.get_by_role("link", name="Lantern <b>")).to_be_focused()
    page.get_by_role("link", name="Starred").click()
    expect(page.locator(".memos tbody tr")).to_have_count(1)
    site.run("edit", memo, "--visibility", "public")
    assert site.run("info", memo, user="bo")[0]["fields"] == {}
    page.get_by_role("button", name="Star").click()
    expect(page.get_by_role("button", name="Star", pressed=True)).to_have_count(0)
    assert site.run("list", "--field", "starred") == []
