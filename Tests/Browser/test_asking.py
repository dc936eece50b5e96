import base64
import re

from playwright.sync_api import expect

LATEST_DRAFT = "import(document.querySelector('script').src.replace('app.js', 'draft.js')).then(m => m.latestDraft())"
# A page may still be asking for its notices when its login ends.
LOGGED_OUT = "status of 401"


def wait_for_timer(page, seconds):
    page.wait_for_function(
        "wanted => document.querySelector('[role=timer]').textContent >= wanted", arg=f"0:{seconds:02}"
    )


def record(page, seconds, button="Record"):
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_function("() => document.querySelector('meter').value > 0.3")
    wait_for_timer(page, seconds)
    page.get_by_role("button", name="Stop").click()


def use_tool(page, name):
    page.locator("#more summary").click()
    page.locator("#more").get_by_role("link", name=name, exact=True).click()


def post(page, nickname):
    page.get_by_label("Your nickname").fill(nickname)
    page.get_by_role("button", name="Post it").click()


def test_one_records_another_guesses_and_the_first_accepts_without_reloading(site, person):
    ada = person(permissions=["microphone", "clipboard-read", "clipboard-write"])
    ada.add_init_script("""
        const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (wanted) => {
            const stream = await real(wanted);
            window.used = stream.getTracks()[0].getSettings();
            return stream;
        };""")
    ada.goto("/")
    record(ada, 7)
    assert ada.evaluate("[used.noiseSuppression, used.echoCancellation, used.autoGainControl]") == [False] * 3
    best = ada.locator(".candidates li").first
    expect(best).to_contain_text(re.compile("Ode to Joy.*Very likely"))
    with ada.expect_response("**/api/v1/tunes/*/audio*"):
        best.get_by_role("button", name="Play").click()
    expect(best.get_by_role("button", name="Pause")).to_be_visible()
    assert site.run("list") == []

    ada.get_by_label("Where did you hear it?").fill("In a lift")
    ada.get_by_label("Genre").select_option("Classical")
    post(ada, "ada")
    expect(ada.locator("#guesses")).to_contain_text("From the matcher")
    ada.get_by_role("button", name="Copy link").first.click()
    expect(ada.locator("#announcer")).to_have_text("The link is copied.")
    link = ada.evaluate("navigator.clipboard.readText()")
    ada.evaluate("window.neverReloaded = true")

    bo = person()
    bo.goto(link)
    bo.get_by_label("Which song is it?").fill("Joyful, Joyful")
    bo.get_by_label("Your nickname").fill("bo")
    bo.get_by_role("button", name="Guess").click()
    expect(ada.locator("#guesses")).to_contain_text("Joyful, Joyful")
    ada.get_by_role("button", name=re.compile("Not it.*Ode to Joy")).click()
    expect(bo.locator("li.rejected")).to_contain_text("Ruled out")
    ada.get_by_role("button", name=re.compile("That’s it.*Joyful")).click()
    for page in (ada, bo):
        expect(page.get_by_role("heading", level=1)).to_have_text("Joyful, Joyful")
        expect(page.locator(".answer")).to_contain_text("Solved by bo")
    assert ada.evaluate("window.neverReloaded")

    bo.get_by_role("link", name="Inbox").click()
    expect(bo.get_by_role("link", name="Your answer was accepted")).to_be_visible()
    expect(bo.locator("#badge")).to_be_hidden()
    [whistle] = site.run("list")
    assert (whistle["owner"], whistle["genre"], whistle["comment"]) == ("ada", "Classical", "In a lift")


def test_a_trimmed_take_survives_a_failed_upload_and_a_reload_and_is_posted_once(site, person):
    ada = person(expected=["ERR_"])
    ada.goto("/")
    record(ada, 4)
    ada.get_by_label("Start", exact=True).fill("1")
    ada.get_by_label("End", exact=True).fill("3.5")
    ada.get_by_label("People with the link").check()
    # The server takes it, and its reply is lost.
    ada.evaluate("""() => {
        const send = XMLHttpRequest.prototype.send;
        XMLHttpRequest.prototype.send = function (body) {
            Object.defineProperty(this, "response", { value: null });
            send.call(this, body);
        };
    }""")
    post(ada, "ada")
    expect(ada.get_by_text("Your take is kept on this device")).to_be_visible()
    site.stop()
    ada.get_by_role("button", name="Post it").click()
    expect(ada.get_by_text("could not be reached").last).to_be_visible()

    site.start()
    ada.reload()
    expect(ada.get_by_text("2.5 seconds")).to_be_visible()
    ada.get_by_role("button", name="Post it").click()
    expect(ada.get_by_text("Posted.")).to_be_visible()
    assert [(row["audio"]["seconds"], row["visibility"]) for row in site.run("list", user="ada")] == [(2.5, "unlisted")]
    ada.goto("/", wait_until="load")
    assert ada.evaluate(LATEST_DRAFT) is None


def test_retaking_and_a_taken_nickname_lose_nothing_by_accident(site, person):
    ada = person(expected=["409"])
    ada.goto("/")
    record(ada, 2)
    ada.get_by_role("button", name="Retake").click()
    expect(ada.get_by_role("button", name="Record", exact=True)).to_be_visible()
    ada.get_by_label("choose a file").set_input_files(site.ode)
    post(ada, "HOST")
    expect(ada.get_by_text("The name 'HOST' is taken. Choose another.")).not_to_contain_text("`")
    post(ada, "ada")
    with ada.expect_download() as download:
        use_tool(ada, "Download")
    assert download.value.path().read_bytes() == site.ode.read_bytes()


def test_with_the_microphone_blocked_it_says_so_and_takes_a_dropped_file(site, person):
    ada = person(permissions=[])
    ada.goto("/")
    ada.get_by_role("button", name="Record").click()
    expect(ada.get_by_text("The microphone is blocked")).to_be_visible()
    files = ada.evaluate_handle(
        """text => {
            const files = new DataTransfer();
            files.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], "memo.wav"));
            return files;
        }""",
        base64.b64encode(site.ode.read_bytes()).decode(),
    )
    ada.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(ada.locator(".candidates")).to_contain_text("Ode to Joy")


def test_without_https_it_says_why_and_everything_else_works(site, person):
    ada = person(plain=True, permissions=[])
    ada.goto("/")
    expect(ada.get_by_text("only over HTTPS")).to_be_visible()
    ada.get_by_label("choose a file").set_input_files(site.ode)
    post(ada, "ada")
    ada.get_by_role("button", name="Copy link").first.click()
    expect(ada.get_by_role("button", name="Copied")).to_be_visible()
    site.run("suggest", site.run("list")[0]["id"], "From the folder")
    expect(ada.locator("#guesses")).to_contain_text("From the folder")
    # A whistle's own page marks its notices as read, so the badge is looked for on another.
    ada.get_by_role("link", name="Browse").click()
    site.run("suggest", site.run("list")[0]["id"], "Another")
    expect(ada.locator("#badge")).to_be_visible()


def test_the_host_logs_in_and_finds_a_private_import_by_name_and_by_whistling(site, person):
    site.run("import", site.ode.parent)
    site.post("--title", "A stranger's", user="bo")
    host = site.log_in(person(), "host")
    expect(host.locator(".memos tr", has_text="ode-to-joy.wav")).to_contain_text("Private")
    host.get_by_text("Find one by whistling it").click()
    record(host, 7, button="Whistle")
    expect(host.locator(".candidates li").first).to_contain_text("ode-to-joy.wav")
    expect(host.locator(".candidates")).not_to_contain_text("stranger")
    host.get_by_role("searchbox").fill("ode")
    host.keyboard.press("Enter")
    expect(host.locator(".memos tbody tr")).to_have_count(1)

    stranger = person(expected=["404"])
    assert stranger.goto(host.locator(".memos th a").get_attribute("href")).status == 404


def test_a_take_belongs_to_one_tab_and_one_login_and_a_replaced_one_can_be_had_back(site, person):
    site.run("users", "add", "ada")
    expected = ["422"]
    ada = site.log_in(person(expected=expected), "ada")
    ada.goto("/")
    ada.get_by_label("choose a file").set_input_files(site.ode)
    ada.get_by_label("Only me").check()
    ada.locator("[type=file]").set_input_files({"name": "cat.png", "mimeType": "image/png", "buffer": b"not a tune"})
    expect(ada.get_by_text("The matcher could not search")).to_be_visible()
    ada.get_by_role("button", name="Back to the previous take").click()
    expect(ada.locator(".candidates")).to_contain_text("Ode to Joy")

    other = ada.context.new_page()
    other.goto("/")
    assert other.evaluate(LATEST_DRAFT) is None
    ada.reload()
    expect(ada.get_by_label("Only me")).to_be_checked()
    ada.goto("/logout")
    expected.append(LOGGED_OUT)
    ada.get_by_role("button", name="Log out").click()
    expect(ada.get_by_role("button", name="Record")).to_be_visible()
    assert ada.evaluate(LATEST_DRAFT) is None
    site.log_in(ada, "ada").goto("/")
    expect(ada.get_by_label("Only me")).to_be_checked()


def test_a_lost_sign_up_is_repeated_and_a_take_on_its_way_cannot_be_changed(site, person):
    ada, held = person(expected=["ERR_"]), []
    ada.goto("/")
    ada.get_by_label("choose a file").set_input_files(site.ode)

    def lose_the_reply(route):
        route.fetch()
        ada.context.clear_cookies()
        route.abort()

    ada.route("**/signup", lose_the_reply, times=1)
    post(ada, "ada")
    expect(ada.get_by_text("could not be reached")).to_be_visible()
    ada.route("**/ask", lambda route: held.append(route))
    with ada.expect_request("**/ask"):
        post(ada, "ada")
    assert ada.evaluate(
        "['[data-retake]', '[name=visibility]'].every(s => document.querySelector(s).closest('[inert]'))"
    )
    held[0].continue_()
    expect(ada.get_by_text("Only this browser knows you")).to_be_visible()


def test_a_confident_candidate_is_posted_as_solved_with_what_the_asker_remembers(site, person):
    ada = person()
    ada.goto("/")
    ada.get_by_label("choose a file").set_input_files(site.ode)
    ada.get_by_label("Decade").fill("1820s")
    ada.get_by_role("button", name="That’s it!").click()
    post(ada, "ada")
    expect(ada.get_by_role("heading", level=1)).to_contain_text("Ode to Joy")
    ada.get_by_text("Correct the title or artist").click()
    ada.get_by_label("By", exact=True).fill("L. van Beethoven")
    ada.get_by_role("button", name="Save the correction").click()
    expect(ada.get_by_role("heading", level=1)).to_have_text("Ode to Joy by L. van Beethoven")
    assert site.run("list")[0]["fields"] == {"decade": "1820s"}


def test_a_live_update_leaves_an_open_form_and_its_words_alone(site, person):
    ada = person()
    held = []
    ada.route("**/live*", lambda route: held.append(route))
    ada.goto("/")
    ada.get_by_label("choose a file").set_input_files(site.ode)
    ada.get_by_role("button", name="That’s it!").click()
    with ada.expect_request("**/live*"):
        post(ada, "ada")
    ada.get_by_text("Correct the title or artist").click()
    artist = ada.get_by_label("By", exact=True)
    artist.fill("L. van")
    site.run("comment", site.run("list")[0]["id"], "Well whistled")
    held[0].continue_()
    expect(ada.get_by_text("Well whistled")).to_be_visible()
    ada.keyboard.type(" Beethoven")
    expect(artist).to_have_value("L. van Beethoven")
    expect(artist).to_be_visible()


def test_a_playing_clip_keeps_its_button_through_a_live_update_and_stops_when_it_is_deleted(site, person):
    asked = site.post()
    comment = site.run("comment", asked, "Did you mean this?", "--clip", site.ode)[0]["id"]
    page = person()
    page.add_init_script("""const play = Audio.prototype.play;
        Audio.prototype.play = function () { this.loop = true; return play.call(window.playing = this); };""")
    page.goto(f"/w/{asked}")
    comments = page.locator("#comments")
    comments.get_by_role("button", name="Play").click()
    site.run("comment", asked, "Well whistled")
    expect(comments).to_contain_text("Well whistled")
    expect(comments.get_by_role("button", name="Pause")).to_be_visible()
    assert not page.evaluate("playing.paused")
    site.run("unsay", comment)
    expect(comments).not_to_contain_text("Did you mean this?")
    assert page.evaluate("playing.paused")


def test_a_silent_take_is_explained_and_cannot_be_posted(site, person):
    ada = person()
    ada.add_init_script("""navigator.mediaDevices.getUserMedia = async () => {
        const context = new AudioContext();
        const [muted, nothing] = [context.createMediaStreamDestination(), new ConstantSourceNode(context, { offset: 0 })];
        nothing.connect(muted);
        nothing.start();
        return muted.stream;
    };""")
    ada.goto("/")
    ada.get_by_role("button", name="Record").click()
    wait_for_timer(ada, 2)
    ada.get_by_role("button", name="Stop").click()
    expect(ada.get_by_text("The microphone picked up no sound")).to_be_visible()
    expect(ada.get_by_role("button", name="Post it")).to_be_hidden()
