from pathlib import Path

import pytest
from browsers import Firefox, wait_for

ODE = Path(__file__).resolve().parents[2] / "Media/Samples/ode-to-joy.wav"


def hear(browser, button):
    """Presses a Play button, and waits for a second of its sound to go by."""
    browser.find(button)
    # These elements are never in the document, so the only way to one is to see it being played.
    browser.evaluate("""
        window.sounding = null;
        const play = (window.realPlay ??= HTMLMediaElement.prototype.play);
        HTMLMediaElement.prototype.play = function () {
            this.addEventListener("playing", () => (window.sounding = [this, this.currentTime]), { once: true });
            return play.call(this);
        };""")
    browser.click(button)
    script = "return window.sounding && window.sounding[0].currentTime - window.sounding[1] > 1"
    wait_for(lambda: browser.evaluate(script), f"the sound of {button}")
    assert browser.evaluate("return window.sounding[0].error") is None


def test_one_records_another_guesses_and_the_first_accepts(engine, site, sound, person):
    ada = person(engine)
    ada.go(site.url)
    ada.click(".record", "Record")
    ada.find(".record", "Stop")
    sound.into_microphone(ODE)
    ada.click(".record", "Stop")
    ada.find(".candidates li:first-child", "Ode to Joy")
    assert "Very likely" in ada.text(".candidates li")
    ada.type("[name=nickname]", "ada")
    ada.click("button", "Post it")
    ada.find(".note", "Posted.")
    link = ada.evaluate("window.neverReloaded = true; return document.querySelector('.note input').value")

    bo = person(engine)
    bo.go(link)
    hear(bo, ".player .play")
    bo.type("#guess [name=song]", "Joyful, Joyful")
    bo.type("#guess [name=nickname]", "bo")
    bo.click("#guess button", "Guess")
    bo.find("#guesses li", "Joyful, Joyful")

    ada.click("#guesses button", "That’s it!: Joyful, Joyful")
    for browser in (ada, bo):
        browser.find("h1", "Joyful, Joyful")
        browser.find(".answer", "Solved by bo")
    assert ada.evaluate("return window.neverReloaded")
    [whistle] = site.run("list")
    assert (whistle["owner"], whistle["answer"]["title"]) == ("ada", "Joyful, Joyful")


def test_a_chosen_file_is_named_and_the_take_the_candidate_and_the_guess_all_play(engine, site, person):
    ada = person(engine)
    ada.go(site.url)
    ada.type("[type=file]", ODE)
    ada.find(".candidates li:first-child", "Ode to Joy")
    hear(ada, "[data-listen]")
    hear(ada, ".candidates .play")
    ada.type("[name=nickname]", "ada")
    ada.click("button", "Post it")
    ada.find("#guesses li", "Ode to Joy")
    hear(ada, "#guesses .play")


@pytest.mark.parametrize(
    ("has_microphone", "reason"),
    [(True, "It needs a speaker or headphones"), (False, "No microphone was found")],
    ids=["only-a-microphone", "no-devices"],
)
def test_firefox_with_no_speaker_says_why_it_cannot_record(site, person, has_microphone, reason):
    # Only with a microphone does it get as far as AudioContext.resume(), which then never settles.
    ada = person(Firefox, has_sound=False, fake_microphone=has_microphone)
    ada.go(site.url)
    ada.click(".record", "Record")
    ada.find(".booth .alert", reason)
    assert ada.text(".record") == "Record"
    ada.type("[type=file]", ODE)
    ada.find(".candidates li:first-child", "Ode to Joy")
