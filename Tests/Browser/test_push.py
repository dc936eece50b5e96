import json
import re
from copy import copy

import pytest
from conftest import eventually
from playwright.sync_api import expect
from ports import free_port
from push_service import PushService, claims_of

# A browser subscribes at its maker's service, which no test may contact.
SUBSCRIBE = """PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    window.siteKey = applicationServerKey;
    return { toJSON: () => (%s) };
};"""


@pytest.fixture
def service(site):
    service = PushService(site.home)
    site.environment["SSL_CERT_FILE"] = str(service.certificate)
    site.start(**{"push-hosts": service.host})
    yield service
    service.server.shutdown()


def ask_and_subscribe(site, person, service):
    page = person(permissions=["notifications"])
    page.context.add_init_script(SUBSCRIBE % json.dumps(service.subscription()))
    page.goto("/")
    page.get_by_label("choose a file").set_input_files(site.ode)
    page.get_by_label("Your nickname").fill("ada")
    with page.expect_response("**/push.js") as script:
        page.get_by_role("button", name="Post it").click()
    # The page's load does not wait for this script.
    page.evaluate("async (address) => { await import(address); }", script.value.url)
    expect(page.locator("#guesses")).to_contain_text("From the matcher")
    page.get_by_role("button", name="Tell me when someone guesses").click()
    expect(page.get_by_text("even with the page closed")).to_be_visible()
    return page, page.evaluate("siteKey"), site.run("list")[0]["id"]


def test_a_push_reaches_a_closed_page_and_its_reader_hears_the_guess_and_accepts_it(site, person, service):
    page, key, asked = ask_and_subscribe(site, person, service)
    context = page.context
    [worker] = [worker for worker in context.service_workers if worker.url == f"{site.url}/worker.js"]
    blank = context.new_page()
    browser, registrations = context.new_cdp_session(blank), []
    browser.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    browser.send("ServiceWorker.enable")
    page.close()

    site.run("suggest", asked, "Joyful, Joyful", user="bo")
    message = service.open(service.next(), key)
    assert message == {"message": "bo guessed Joyful, Joyful for your whistle", "path": f"/w/{asked}"}
    worker.evaluate("""() => {
        const show = registration.showNotification.bind(registration);
        self.shown = new Promise((resolve) => {
            registration.showNotification = (title, options) => show(title, options).then(() => resolve(options));
        });
    }""")
    registration = next(each for each in registrations if each["scopeURL"] == f"{site.url}/")
    delivery = {"origin": site.url, "registrationId": registration["registrationId"], "data": json.dumps(message)}
    browser.send("ServiceWorker.deliverPushMessage", delivery)
    assert worker.evaluate("shown")["body"] == message["message"]
    # Only a real tap may open a window, so the test opens the one that the worker asks for.
    tapped = worker.evaluate("""async () => {
        const [notification] = await registration.getNotifications();
        return new Promise((resolve) => {
            clients.openWindow = resolve;
            dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
        });
    }""")

    page = context.new_page()
    page.add_init_script("""const play = Audio.prototype.play;
        Audio.prototype.play = function () { return play.call(window.playing = this); };""")
    page.goto(tapped)
    page.locator("#guesses li", has_text="From the matcher").get_by_role("button", name="Play").click()
    page.wait_for_function("() => window.playing?.currentTime > 0 && playing.src.includes('/suggestions/')")
    page.get_by_role("button", name=re.compile("That’s it.*Ode to Joy")).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ode to Joy")


@pytest.mark.parametrize("throttled", [429, 406])
def test_one_of_two_servers_retries_as_told_follows_no_redirect_and_drops_what_has_gone(
    site, person, service, throttled
):
    page, key, asked = ask_and_subscribe(site, person, service)
    page.goto("/account")
    expect(page.locator("#devices li")).to_contain_text("Chrome on Linux")
    second = copy(site)
    second.process, second.port = None, free_port()
    second.start()
    service.replies = [(throttled, {"Retry-After": "8"}), (201, {}), (307, {"Location": "/elsewhere"}), (410, {})]
    try:
        site.run("suggest", asked, "One", user="bo")
        refused = service.next()
        for title in ("Two", "Three"):
            site.run("suggest", asked, title, user="bo")
        retried = service.next()
        assert retried.time - refused.time >= 8 and retried.headers["Topic"] == refused.headers["Topic"]
        assert "Three" in service.open(retried, key)["message"]
        for title in ("Four", "Five"):
            site.run("suggest", asked, title, user="bo")
            push = service.next()
            assert push.path == "/device" and title in service.open(push, key)["message"]
        # The service has a push before its sender has the reply.
        eventually(lambda: site.run("devices", user="ada") == [])
    finally:
        second.stop()
        site.stop()
    assert service.pushes.empty()


def test_a_home_sites_answer_is_urgent_and_follows_a_subscription_that_the_browser_replaces(site, person, service):
    site.run("site", "--contact", "ada@pi.local")
    page, key, asked = ask_and_subscribe(site, person, service)
    [worker] = [worker for worker in page.context.service_workers if worker.url == f"{site.url}/worker.js"]
    # A notice that is read on the open page is not pushed.
    page.goto("/account")
    site.run("suggest", asked, "One", user="bo")
    first = service.next()
    assert (first.status, first.headers["Urgency"]) == (201, "high")

    worker.evaluate(
        """(replacement) => new Promise((waitUntil) => {
            registration.pushManager.subscribe = async () => ({ toJSON: () => replacement });
            dispatchEvent(Object.assign(new ExtendableEvent("pushsubscriptionchange"), { waitUntil }));
        })""",
        service.subscription("/renewed"),
    )
    site.run("site", "--contact", "Write to ada@example.net")
    site.run("suggest", asked, "Two", user="bo")
    second = service.next()
    assert second.path == "/renewed" and "Two" in service.open(second, key)["message"]
    assert claims_of(second.headers)["sub"] == "mailto:ada@example.net"
    assert [device["name"] for device in site.run("devices", user="ada")] == ["Chrome on Linux"]
