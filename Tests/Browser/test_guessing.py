import re

from playwright.sync_api import expect
from test_asking import use_tool

AUDIO = "document.querySelector('.player audio')"


def test_the_player_seeks_loops_and_slows_by_keyboard(site, person):
    page = person()
    asked, _ = site.post(), site.post("--title", "The same tune")
    page.goto(f"/w/{asked}")
    expect(page.locator("#similar")).to_contain_text("The same tune")
    assert len(page.locator(".pitch").get_attribute("d")) > 500
    for name in ("Loop", "Slow"):
        page.get_by_role("button", name=name).press("Enter")
    for _ in range(3):
        page.get_by_role("slider", name="Position").press("ArrowRight")
    page.evaluate(f"{AUDIO}.addEventListener('playing', () => window.began ??= {AUDIO}.currentTime)")
    page.locator(".player").get_by_role("button", name="Play").press("Space")
    page.wait_for_function("() => window.began !== undefined")
    start, loops, rate = page.evaluate(f"[began, {AUDIO}.loop, {AUDIO}.playbackRate]")
    assert start >= 3 and (loops, rate) == (True, 0.6)


def test_the_queue_fetches_ahead_obeys_keys_and_does_not_repeat_itself(site, person):
    ids = {title: site.post("--title", title) for title in ("Third", "Second", "First")}
    page = person()
    with page.expect_response(f"**/{ids['Second']}/audio"):
        page.goto("/guess")
    heading = page.locator("#round h2").first
    expect(heading).to_have_text("First")
    page.keyboard.press("Space")
    page.wait_for_function(f"() => {AUDIO}.currentTime > 0")
    page.reload()
    expect(heading).to_have_text("First")
    page.keyboard.type("gSuch a song")
    page.get_by_label("Your nickname").fill("bo")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("Second")
    page.wait_for_function(f"() => {AUDIO}.currentTime > 0 && {AUDIO}.src.startsWith('blob:')")
    page.keyboard.type("gsecond guess\n")
    expect(heading).to_have_text("Third")
    page.keyboard.press("s")
    expect(page.get_by_text("2 guessed, 1 skipped")).to_be_visible()
    assert [site.run("suggestions", ids[title])[0]["title"] for title in ("First", "Second")] == [
        "Such a song",
        "second guess",
    ]

    page.reload()
    page.get_by_role("button", name="Hear the skipped ones again").click()
    expect(heading).to_have_text("Third")


def test_the_queue_undoes_a_guess_follows_and_offers_titles(site, person):
    ids = {title: site.post("--title", title) for title in ("Oldest", "Newest")}
    site.run("users", "add", "bo")
    page = site.log_in(person(), "bo")
    page.goto("/guess?order=oldest")
    heading, song = page.locator("#round h2").first, page.get_by_label("Which song is it?")
    expect(heading).to_have_text("Oldest")
    song.fill("greensl")
    expect(page.locator("#titles option").first).to_have_attribute("value", re.compile("Greensleeves"))
    song.fill("A slip https://youtu.be/abc")
    song.blur()
    expect(page.get_by_label("Where to hear it")).to_have_value("https://youtu.be/abc")
    song.press("Enter")
    expect(heading).to_have_text("Newest")
    assert [(row["title"], row["link"]) for row in site.run("suggestions", ids["Oldest"])] == [
        ("A slip", "https://youtu.be/abc")
    ]
    page.get_by_role("button", name="Undo").click()
    expect(heading).to_have_text("Oldest")
    assert site.run("suggestions", ids["Oldest"]) == []
    page.get_by_role("button", name="Skip").click()
    expect(heading).to_have_text("Newest")
    page.get_by_role("button", name="Sounds familiar").click()
    expect(page.get_by_text("You will be told the answer.")).to_be_visible()
    site.run("accept", site.run("suggest", ids["Newest"], "Take Five")[0]["id"])
    assert "Solved: host's whistle “Newest” is Take Five" in [row["message"] for row in site.run("inbox", user="bo")]


def test_a_clip_that_is_skipped_at_once_is_not_loaded_after_it_is_gone(site, person):
    site.run("upload", *[site.ode] * 4, "--no-identify")
    page = person()
    page.goto("/guess")
    expect(page.locator("#round")).to_be_visible()
    page.evaluate("""() => {
        const skip = () => document.querySelector("[data-skip]")?.click();
        window.failures = 0;
        new MutationObserver(() => {
            document.querySelector("#round audio")?.addEventListener("error", () => failures++);
            skip();
        }).observe(document.querySelector("[data-round]"), { childList: true });
        skip();
    }""")
    expect(page.get_by_text("0 guessed, 4 skipped")).to_be_visible()
    assert page.evaluate("failures") == 0


def test_the_feed_keeps_its_filters_and_place_in_the_address(site, person):
    site.run("upload", *[site.ode] * 22, "--genre", "jazz", "--comment", "Café music", "--no-identify")
    site.post("--genre", "pop", "--comment", "Café music")
    page = person()
    page.goto("/whistles")
    page.get_by_role("searchbox").fill("cafe")
    page.get_by_label("Genre").select_option("Jazz")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Unsolved").click()
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".card")).to_have_count(2)
    page.locator(".card a").first.click()
    page.go_back()
    page.reload()
    expect(page.locator(".card")).to_have_count(2)
    expect(page.get_by_role("searchbox")).to_have_value("cafe")
    page.get_by_role("link", name="Solved", exact=True).click()
    page.get_by_role("link", name="clear the filters").click()
    expect(page.locator(".card")).to_have_count(20)


def test_following_a_genre_brings_a_badge_and_one_notification_for_two_tabs(site, person):
    site.run("users", "add", "bo")
    page = person(permissions=["notifications"])
    page.context.add_init_script("""
        window.shown = [];
        if (isSecureContext) ServiceWorkerRegistration.prototype.showNotification = (title, options) => shown.push(options.body);""")
    site.log_in(page, "bo").goto("/following")
    page.get_by_role("button", name="Follow Jazz").press("Enter")
    expect(page.get_by_role("button", name="Unfollow Jazz")).to_be_focused()
    other = page.context.new_page()
    other.goto("/whistles")
    site.post("--genre", "jazz")
    for tab in (page, other):
        expect(tab.locator("#badge")).to_contain_text("1")
    page.wait_for_function("() => shown.length")
    assert page.evaluate("shown") + other.evaluate("shown") == ["There's a new whistle in the Jazz genre"]


def test_votes_edits_passwords_and_deletes(site, person):
    asked = site.post(user="ada")
    site.run("suggest", asked, "Take Five", user="bo")
    ada = site.log_in(person(expected=["409", "401"]), "ada")
    ada.goto(f"/w/{asked}")
    ada.get_by_role("button", name=re.compile("1 vote.*Vote")).press("Enter")
    expect(ada.get_by_role("button", name=re.compile("2 votes.*Take back"))).to_be_focused()

    use_tool(ada, "Edit")
    site.run("edit", asked, "--title", "Changed elsewhere", user="ada")
    ada.get_by_label("Title").fill("Mine")
    ada.get_by_role("button", name="Save").click()
    expect(ada.get_by_role("alert")).to_contain_text("Changed elsewhere")
    ada.get_by_role("button", name="Save").click()
    expect(ada.get_by_role("heading", name="Mine")).to_be_visible()

    use_tool(ada, "Edit")
    ada.get_by_label("People with the link").check()
    ada.get_by_role("button", name="Save").click()
    expect(ada.get_by_text("Unlisted")).to_be_visible()
    site.run("edit", asked, "--visibility", "private", user="ada")
    ada.go_back()
    ada.get_by_role("button", name="Save").click()
    assert site.run("info", asked, user="ada")[0]["visibility"] == "private"
    site.run("edit", asked, "--visibility", "public", user="ada")

    ada.goto("/logout")
    ada.get_by_role("link", name="Set a password first").click()
    ada.get_by_label("New password").fill("purple monkey")
    ada.get_by_role("button", name="Set password").click()
    ada.get_by_role("link", name="Log out").click()
    ada.get_by_role("button", name="Log out").click()
    ada.goto(f"/w/{asked}")
    ada.locator("#guess").get_by_role("link", name="Log in").click()
    ada.get_by_label("Name").fill("ada")
    for password in ("wrong monkey", "purple monkey"):
        ada.get_by_label("Password").fill(password)
        ada.get_by_role("button", name="Log in").click()

    watcher = person(expected=["404"])
    watcher.goto(f"/w/{asked}")
    use_tool(ada, "Delete")
    expect(ada.get_by_text("and 1 guess")).to_be_visible()
    ada.get_by_role("button", name="Delete it").click()
    expect(watcher.get_by_text("has been deleted")).to_be_visible()


def test_without_scripts_people_still_upload_listen_and_guess(site, person):
    # Plain HTTP and an unlisted page, where a browser says least about where a form came from.
    ada = person(plain=True, java_script_enabled=False, permissions=[])
    ada.goto("/")
    ada.get_by_label("A recording of it").set_input_files(site.ode)
    ada.get_by_label("Where did you hear it?").fill("Two\nlines")
    ada.get_by_label("People with the link").check()
    ada.get_by_label("Your nickname").fill("ada")
    ada.get_by_role("button", name="Post it").click()
    link = ada.get_by_label("The link to share").input_value()
    ada.goto("/")
    ada.get_by_label("A recording of it").set_input_files(site.ode)
    ada.get_by_role("button", name="Post it").click()
    expect(ada.get_by_text("You already had this recording")).to_be_visible()

    bo = person(plain=True, java_script_enabled=False, permissions=[], expected=["409"])
    bo.goto(link)
    expect(bo.locator("audio")).to_be_visible()
    with bo.expect_response("**/audio") as audio:
        bo.locator("audio").press("Space")
    assert audio.value.ok
    bo.get_by_label("Which song is it?").fill("Für Elise")
    for nickname in ("ada", "bo"):
        bo.get_by_label("Your nickname").fill(nickname)
        bo.get_by_role("button", name="Guess").click()
    ada.reload()
    ada.get_by_role("button", name=re.compile("That’s it.*Elise")).click()
    [whistle] = site.run("list", user="ada")
    assert (whistle["comment"], whistle["answer"]["title"]) == ("Two\nlines", "Für Elise")

    for title in ("Older", "Newer"):
        site.post("--title", title)
    bo.goto("/guess")
    bo.get_by_role("link", name="Skip", exact=True).click()
    expect(bo.get_by_role("heading", name="Older")).to_be_visible()


def test_many_guesses_fold_away_and_stay_open_through_a_vote(site, person):
    asked = site.post()
    for number in range(9):
        site.run("suggest", asked, f"Song {number}", user="bo")
    site.run("users", "add", "cy")
    page = site.log_in(person(), "cy")
    page.goto(f"/w/{asked}")
    rows = page.locator("[data-guess]:visible")
    expect(rows).to_have_count(5)
    page.get_by_label("Which song is it?").fill("Mine")
    page.get_by_role("button", name="Guess").click()
    expect(rows).to_have_count(6)
    page.get_by_text("4 more").click()
    page.get_by_role("button", name=re.compile("Vote.*Song 8")).click()
    expect(rows.first).to_contain_text("Song 8")
    expect(rows).to_have_count(10)
