import re

from playwright.sync_api import expect
from test_asking import LOGGED_OUT, use_tool, wait_for_timer


def member(site, person, name, **options):
    site.run("users", "add", name, *(["--role", "moderator"] if name == "mo" else []))
    return site.log_in(person(**options), name)


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


def test_two_people_talk_live_in_a_private_channel_until_one_is_removed(site, person):
    ada, bo = member(site, person, "ada"), member(site, person, "bo", expected=["404"])
    bo.goto("/account")
    bo.get_by_role("button", name="Let people find me").click()
    expect(bo.get_by_role("button", name="Stop being found")).to_be_visible()
    ada.get_by_role("link", name="Channels").click()
    ada.get_by_label("Name").fill("Our choir")
    ada.get_by_role("button", name="Start it").click()
    ada.get_by_role("link", name="Private · 1 member").click()
    ada.get_by_role("button", name="Invite: bo").click()
    ada.get_by_role("link", name="Our choir").click()
    bo.goto("/inbox")
    bo.get_by_role("link", name="ada invited you to Our choir").click()
    bo.get_by_role("button", name="Join").click()

    for page in (ada, bo):
        page.get_by_label("Message").wait_for()
        page.evaluate("window.sameLoad = true")
    say(ada, "Who has the <b>alto</b> line?")
    expect(bo.locator(".said")).to_have_text(["Who has the <b>alto</b> line?"])
    say(bo, "I do")
    expect(ada.locator(".said")).to_have_text(["Who has the <b>alto</b> line?", "I do"])
    expect(ada.locator("#badge")).to_be_hidden()
    expect(bo.get_by_label("Message")).to_have_value("")
    assert bo.evaluate("window.sameLoad")

    # A take that was left for everyone must not carry that audience into the channel.
    bo.goto("/")
    bo.get_by_label("choose a file").set_input_files(site.ode)
    bo.get_by_label("People with the link").check()
    bo.locator(".candidates").wait_for()
    bo.go_back()
    bo.get_by_role("link", name="Post a whistle here").click()
    bo.locator(".candidates").wait_for()
    expect(bo.get_by_label("Members of Our choir")).to_be_checked()
    bo.get_by_label("Where did you hear it?").fill("The alto line")
    bo.get_by_role("button", name="Post it").click()
    expect(ada.locator(".messages .card")).to_contain_text("The alto line")
    assert ada.evaluate("window.sameLoad") and site.run("list") == []

    bo.get_by_label("Message").wait_for()
    ada.get_by_role("link", name="Private · ").click()
    ada.get_by_role("button", name="Remove bo").click()
    expect(bo.get_by_text("no longer in it")).to_be_visible()
    assert "alto" not in bo.locator("main").text_content()


def test_a_passer_by_reports_a_clip_and_a_moderator_hides_and_restores_it(site, person):
    asked = site.post("--title", "Buy my pills", user="spammer")
    reporter, listener, mo = person(), person(expected=["404"]), member(site, person, "mo")
    listener.goto(f"/w/{asked}")
    reporter.goto(f"/w/{asked}")
    use_tool(reporter, "Report")
    reporter.get_by_label("What is wrong with it?").fill("An advert")
    reporter.get_by_role("button", name="Send the report").click()
    expect(reporter.get_by_role("heading", name="Thank you")).to_be_visible()

    mo.goto("/admin")
    expect(mo.locator("li.panel")).to_contain_text(re.compile("Buy my pills.*An advert.*a passer-by", re.DOTALL))
    with mo.expect_response(f"**/{asked}/audio") as heard:
        mo.get_by_role("button", name="Play").click()
    assert heard.value.ok
    mo.get_by_role("button", name="Hide").click()
    expect(mo.get_by_text("Nothing to look at")).to_be_visible()
    expect(listener.locator("[data-gone]")).to_be_visible()
    assert reporter.request.get(f"/api/v1/whistles/{asked}/audio").status == 404
    reporter.goto("/whistles")
    expect(reporter.get_by_text("No whistles yet")).to_be_visible()

    mo.get_by_role("link", name="Hidden").click()
    mo.get_by_role("button", name="Restore").click()
    expect(mo.get_by_text("Nothing yet")).to_be_visible()
    mo.goto("/u/spammer")
    mo.get_by_role("link", name="Ban spammer").click()
    mo.get_by_label("Hide all that").check()
    mo.get_by_role("button", name="Ban them").click()
    expect(mo.get_by_role("button", name="Unban spammer")).to_be_visible()
    assert [entry["action"] for entry in site.run("moderate", "log")] == ["banned", "hid", "restored", "hid"]


def test_a_shared_whistle_gets_a_recorded_reply_and_its_owner_leaves(site, person):
    expected = []
    ada, bo = member(site, person, "ada"), member(site, person, "bo", expected=expected)
    asked = site.post("--visibility", "private", "--title", "Lullaby", user="ada")
    site.run("findable", "on", user="bo")
    ada.goto(f"/w/{asked}")
    ada.get_by_role("link", name="Share with people").click()
    ada.get_by_label("A name").fill("bo")
    ada.keyboard.press("Enter")
    ada.get_by_role("button", name="Stop sharing with bo").wait_for()
    ada.get_by_role("link", name="Lullaby").click()

    bo.get_by_role("link", name="Shared").click()
    bo.get_by_role("link", name="Lullaby").click()
    bo.get_by_text("Add a comment or a clip").click()
    bo.get_by_label("Comment", exact=True).fill("Did you mean this?")
    bo.get_by_role("button", name="Record").click()
    wait_for_timer(bo, 2)
    bo.locator(".record").click()
    bo.get_by_role("button", name="Remove the clip").wait_for()
    bo.get_by_role("button", name="Post the comment").click()
    with ada.expect_response("**/audio") as heard:
        ada.locator("#comments").get_by_role("button", name="Play").click()
    assert heard.value.ok and asked not in heard.value.url

    bo.goto("/account/delete")
    bo.get_by_label("Type your name").fill("bo")
    expected.append(LOGGED_OUT)
    bo.get_by_role("button", name="Delete my account").click()
    expect(bo.get_by_role("link", name="Log in").first).to_be_visible()
    expect(ada.locator("#comments")).not_to_contain_text("Did you mean this?")


def test_an_administrator_closes_the_site_invites_a_group_and_lets_a_lost_member_back_in(site, person):
    site.run("channels", "create", "altos", "--private")
    host = site.log_in(person(), "host")
    host.goto("/admin/site")
    host.get_by_label("Name").fill("Tuesday Choir")
    host.get_by_label("Who can listen?").select_option("members")
    host.get_by_role("button", name="Save").click()
    host.get_by_role("link", name="People").click()
    host.get_by_label("People").fill("2")
    host.get_by_label("A channel to join").select_option("altos")
    host.get_by_role("button", name="Make an invitation").click()
    expect(host.get_by_role("img", name="QR code")).to_be_visible()
    link = host.get_by_label("The invitation").input_value()

    bo = person()
    bo.goto("/whistles")
    expect(bo).to_have_title("Log in · Tuesday Choir")
    expect(bo.get_by_role("navigation")).to_have_count(0)
    bo.goto(link)
    expect(bo.get_by_text("host invites you to Tuesday Choir, and to its channel altos.")).to_be_visible()
    bo.get_by_label("Your nickname").fill("bo")
    bo.get_by_role("button", name="Join").click()
    expect(bo).to_have_url(f"{site.url}/c/altos")

    bo.close()
    host.goto("/admin/users")
    host.get_by_text("Manage bo").click()
    host.get_by_role("button", name="Locked out? bo").click()
    again = person()
    again.goto(host.get_by_label("The recovery link").input_value())
    again.get_by_role("button", name="Log in").click()
    expect(again.get_by_text("A recovery link from host was used")).to_be_visible()
