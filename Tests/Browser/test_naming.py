"""Naming a song from a snippet of its record or from its words, and hearing it. The records are synthetic."""

import base64
import os
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import records
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from records import RATE
from test_asking import post, record
from test_every_page import MARKUP

TITLE = "Lanterns & Rain"
LINE = "Paper lanterns drifting over the harbour wall"
WORDS = "Any words you remember"
LYRICS = f"[00:04.00]Nobody waits for the morning ferry\n[00:21.00]{LINE}\n[00:33.00]Crooked chimneys {MARKUP}\n"


@pytest.fixture(scope="session")
def music():
    return records.song(seed=1)


@pytest.fixture
def site(site, music):
    """The usual site, which has learnt one record and its words."""
    file = records.save(music, site.home / "lanterns.flac", "-metadata", f"title={TITLE}", "-metadata", "artist=Moths")
    file.with_suffix(".lrc").write_text(LYRICS)
    site.run("tunes", "add", file, "--book", "records")
    return site


@pytest.fixture
def snippet(site, music):
    """A video with six seconds of the record, from 0:12.5."""
    picture = ["-f", "lavfi", "-i", "color=size=64x64:duration=6"]
    return records.save(music[int(12.5 * RATE) : int(18.5 * RATE)], site.home / "snippet.webm", *picture)


def ask(page, file=None, words=None):
    """Returns the best candidate."""
    page.goto("/")
    if words:
        page.get_by_label(WORDS).fill(words)
    if file:
        page.get_by_label("choose a file").set_input_files(file)
    return page.locator(".candidates li").first


def hear(place, what):
    """Presses Play, and returns the samples that the browser was sent."""
    with place.page.expect_response("**/audio*") as reply:
        place.get_by_role("button", name=f"Play {what}").click()
    expect(place.get_by_role("button", name=f"Pause {what}")).to_be_visible()
    return records.decode(place.page.request.get(reply.value.url).body())


def start_of(candidate):
    address = candidate.locator(".play").get_attribute("data-clip")
    return float(parse_qs(urlsplit(address).query)["from"][0])


def test_a_snippet_leads_the_host_to_hearing_the_record_from_that_place(site, person, music, snippet):
    best = ask(site.log_in(person(), "host"), snippet)
    expect(best).to_contain_text(re.compile(rf"{TITLE} by Moths.*Very likely · matched the exact sound.* at\s0:12"))
    assert start_of(best) == pytest.approx(12.5, abs=0.2)
    heard = hear(best, "the record")
    assert len(heard) / RATE == pytest.approx(20, abs=0.3)
    assert records.likeness(heard, music, start_of(best)) > 0.95
    assert records.likeness(heard, music, 0) < 0.6


def test_a_member_hears_the_record_once_the_site_is_for_members_only(site, person, music, snippet):
    site.run("users", "add", "ada")
    ada = site.log_in(person(), "ada")
    expect(ask(ada, snippet).get_by_role("button", name="Play the notes")).to_be_visible()
    site.run("site", "--access", "members")
    best = ask(ada)
    assert records.likeness(hear(best, "the record"), music, start_of(best)) > 0.95


def test_a_passer_by_holds_the_microphone_to_the_record_and_hears_only_its_notes(person, music, snippet):
    page = person()
    page.add_init_script(f"""navigator.mediaDevices.getUserMedia = async () => {{
        const bytes = Uint8Array.from(atob("{base64.b64encode(snippet.read_bytes()).decode()}"), c => c.charCodeAt(0));
        const context = new AudioContext();
        const buffer = await context.decodeAudioData(bytes.buffer);
        const loudspeaker = new AudioBufferSourceNode(context, {{ buffer }});
        const microphone = loudspeaker.connect(context.createMediaStreamDestination());
        loudspeaker.start();
        return microphone.stream;
    }};""")
    best = ask(page)
    record(page, 5)
    expect(best).to_contain_text(re.compile(f"{TITLE}.*the exact sound"))
    assert records.likeness(hear(best, "the notes"), music, start_of(best)) < 0.85


def test_music_that_comes_after_three_minutes_is_named_and_a_small_file_goes_untouched(site, person, music):
    clip = records.save(records.noise(190) + music[20 * RATE : 30 * RATE], site.home / "late.mp3")
    page = person()
    page.add_init_script("""const real = fetch;
        window.fetch = (address, options) => {
            if (options.body) window.sent = options.body.size;
            return real(address, options);
        };""")
    best = ask(page, clip)
    expect(best).to_contain_text(re.compile(f"{TITLE}.*Very likely · matched the exact sound"))
    assert page.evaluate("sent") == clip.stat().st_size

    with page.expect_response("**/identify/recording*"):
        page.get_by_label("Start", exact=True).fill("5")
    expect(best).to_contain_text(re.compile(f"{TITLE}.*Very likely · matched the exact sound"))
    assert page.evaluate("sent") > clip.stat().st_size


def test_words_alone_name_a_song_show_one_line_and_post_nothing(site, person, music):
    page = site.log_in(person(), "host")
    best = ask(page, words="paper lanturns drifting over the harbor")
    expect(best).to_contain_text(re.compile(rf"{TITLE}.*matched the words at\s0:21"))
    expect(best.locator(".lyric")).to_have_text(LINE)
    expect(best).to_be_in_viewport(ratio=1)
    expect(best.get_by_role("link", name=f"Search for {TITLE} on YouTube")).to_have_attribute(
        "href", "https://www.youtube.com/results?search_query=Lanterns%20%26%20Rain%20Moths"
    )
    assert records.likeness(hear(best, "the record"), music, 21) > 0.95
    best.get_by_role("button", name="That’s it!").click()
    expect(page.get_by_text(f"It is {TITLE}. Nothing is posted.")).to_be_visible()
    assert site.run("list") == []

    page.get_by_label(WORDS).fill("crooked chimneys textarea title")
    expect(best.locator(".lyric")).to_contain_text("Crooked chimneys \" x='1'")
    assert page.locator("x, [x]").count() == 0
    expect(page.get_by_text("Nothing is posted")).to_be_hidden()
    page.get_by_label(WORDS).fill("?!")
    expect(page.locator("[data-candidates]")).to_be_empty()


def test_words_join_a_hum_before_or_after_it_and_are_posted_with_it(site, person):
    hymn = site.home / "hymn.abc"
    hymn.write_text(
        "X:1\nT:Ode to Joy\nL:1/4\nK:C\nEEFG|GFED|CCDE|EDD2|\n"
        "w:Gold-en bar-ley bends be-fore the qui-et eve-ning sum-mer wind\n"
    )
    site.run("tunes", "add", hymn, "--book", "hymns")
    page = person()
    best = ask(page, site.ode, words="golden barley bends before")
    expect(best).to_contain_text(re.compile("Ode to Joy.*matched (the melody and the words|the words and the melody)"))
    page.get_by_label(WORDS).fill("")
    expect(best).to_contain_text("matched the melody at")
    page.get_by_label("Your nickname").fill("ada")
    page.get_by_label(WORDS).fill("quiet evening summer wind")
    page.get_by_label(WORDS).press("Enter")
    expect(best.locator(".lyric")).to_contain_text("quiet evening summer wind")
    assert site.run("list") == []
    post(page, "ada")
    expect(page.get_by_text("Posted.")).to_be_visible()
    assert site.run("list")[0]["fields"] == {"words": "quiet evening summer wind"}


def test_words_are_posted_without_javascript(site, person):
    page = person(java_script_enabled=False)
    page.goto("/")
    page.locator("[type=file]").set_input_files(site.ode)
    page.get_by_label(WORDS).fill(LINE)
    post(page, "ada")
    expect(page.locator(".facts")).to_contain_text(LINE)


def test_a_persons_guess_is_played_when_the_library_knows_the_song(site, person, music):
    asked = site.post(user="ada")
    known = site.run("suggest", asked, TITLE, user="bo")[0]["id"]
    site.run("suggest", asked, "Nobody Knows This One", user="bo")
    host = site.log_in(person(), "host")
    host.goto("/guess")
    expect(host.locator(".guesses li")).to_have_count(2)
    expect(host.locator(".guesses .play")).to_have_count(1)
    assert records.likeness(hear(host.locator(f"#guess-{known}"), "the record"), music, 0) > 0.95

    site.run("accept", known, user="ada")
    stranger = person()
    stranger.goto(f"/w/{asked}")
    assert records.likeness(hear(stranger.locator(".answer"), "the notes"), music, 0) < 0.85


def test_a_record_with_no_melody_and_no_times_shows_no_time_and_plays_only_for_the_host(site, person):
    tags = ["-metadata", "title=Static", "-metadata", "lyrics=Copper wires humming underneath the pavement"]
    site.run("tunes", "add", records.save(records.noise(30), site.home / "static.flac", *tags), "--book", "records")
    stranger = person()
    best = ask(stranger, words="copper wires humming underneath")
    expect(best.locator(".meta")).to_have_text(re.compile("matched the words$"))
    expect(best.locator(".play")).to_have_count(0)
    for page, names in ((stranger, ["notes"]), (site.log_in(person(), "host"), ["record"] * 2)):
        page.goto("/tunes?book=records")
        expect(page.locator(".tunes li")).to_have_count(2)
        assert [button.get_attribute("data-plays") for button in page.locator(".play").all()] == names


@pytest.mark.parametrize(("width", "scheme"), [(320, "dark"), (390, "light")])
def test_a_long_shot_is_one_press_away_and_can_be_the_answer(site, person, width, scheme):
    page = person(color_scheme=scheme, viewport={"width": width, "height": 760})

    def inspect(name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{width}-{scheme}-{name}.png", full_page=True)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    ask(page, words=LINE).get_by_role("button", name="That’s it!").click()
    inspect("words")
    page.get_by_label(WORDS).fill("")
    page.get_by_label("choose a file").set_input_files(site.ode)
    long_shot = page.locator(".long-shots li").first
    expect(long_shot).to_contain_text("A long shot")
    expect(long_shot).to_be_hidden()
    page.locator("[data-candidates] summary").click()
    expect(long_shot.get_by_role("link", name="on Spotify")).to_be_visible()
    page.locator(".candidates").get_by_role("button", name="That’s it!").first.click()
    long_shot.get_by_role("button", name="That’s it!").click()
    expect(page.get_by_role("button", pressed=True)).to_have_count(1)
    inspect("long-shots")
    title = long_shot.locator(".song > bdi").text_content()
    post(page, "ada")
    expect(page.get_by_role("heading", level=1)).to_contain_text(title)
