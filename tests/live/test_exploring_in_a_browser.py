"""The screens Shattering and Derivation, used as a student would."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import workbench

pytestmark = pytest.mark.slow


def visit(page, screen):
    page.locator("#examples a").first.wait_for(state="attached")
    page.get_by_role("link", name=screen, exact=True).click()


def settled(page, words):
    expect(page.locator("#shattering")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#shattered")).to_have_text(words)


def missing(page):
    return page.locator(".labeling:has-text('missing') code").all_inner_texts()


def coordinates(page):
    return [field.input_value() for field in page.locator("#coordinates input").all()]


def on_board(page, x, y):
    box = page.locator("#board").bounding_box()
    return box["x"] + box["width"] * (5 + x) / 10, box["y"] + box["height"] * (5 - y) / 10


def test_drag_a_point_until_a_labeling_is_lost(page):
    visit(page, "Shattering")
    settled(page, "shattered")
    expect(page.locator(".labeling:has-text('exists')")).to_have_count(8)
    page.mouse.move(*on_board(page, 0, 2))
    page.mouse.down()
    page.mouse.move(*on_board(page, 0.53, -1.96), steps=25)
    settled(page, "not shattered")
    page.mouse.up()
    assert coordinates(page) == ["-2", "-2", "2", "-2", "0.5", "-2"]
    assert missing(page) == ["001", "110"]
    expect(page.locator("#chosen")).to_contain_text("for all parameters")
    page.locator("[data-labeling='100']").click()
    expect(page.locator("#chosen")).to_contain_text("It is given by w1")
    shaded = "([x, y]) => document.getElementById('region').isPointInFill(new DOMPoint(x, y))"
    assert [page.evaluate(shaded, place) for place in ([30, 70], [70, 70], [55, 70])] == [True, False, False]
    page.reload()
    settled(page, "not shattered")
    assert coordinates(page)[4:] == ["0.5", "-2"]


def test_no_verdict_is_shown_for_points_that_have_moved(page):
    visit(page, "Shattering")
    settled(page, "shattered")
    held = []
    page.route("**/api/labelings", lambda route: held.append(route))
    page.get_by_label("y of C").fill("-2")
    expect(page.locator("#shattered")).to_have_text("checking")
    expect(page.locator(".labeling:has-text('waiting')")).to_have_count(8)
    expect(page.locator("#make-claim")).to_be_disabled()
    assert page.locator("#region").get_attribute("d") == ""
    page.get_by_label("y of C").fill("1/3")
    page.unroute("**/api/labelings")
    settled(page, "shattered")
    assert held


def test_points_by_keyboard_and_by_touch(page):
    visit(page, "Shattering")
    page.get_by_label("Class").select_option("Intervals")
    settled(page, "shattered")
    page.get_by_role("button", name="Add a point").press("Enter")
    for key in ("Shift+ArrowLeft", "ArrowLeft"):  # the first passes over B
        page.keyboard.press(key)
    settled(page, "not shattered")
    assert (coordinates(page), missing(page)) == (["-2", "1", "-0.25"], ["110"])
    page.keyboard.press("Delete")
    settled(page, "shattered")
    touch = page.context.new_cdp_session(page)
    for kind, x in (("touchStart", 1), ("touchMove", 2), ("touchMove", 3), ("touchEnd", None)):
        places = [] if x is None else [dict(zip("xy", on_board(page, x, 0), strict=True))]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})
    expect(page.get_by_label("x of B")).to_have_value("3")
    page.mouse.click(*on_board(page, -4, 0))
    assert coordinates(page) == ["-2", "3", "-4"]


def test_one_click_makes_a_claim_that_is_proved(page, server):
    typed = "(x, y) -> s*y >= a*x + b where s in {-1, 1}"
    for count, (family, y, words) in enumerate(
        (("discs", "2", "shattered"), ("discs", "-2", "not shattered"), (typed, "7/3", "shattered")), 1
    ):
        visit(page, "Shattering")
        page.locator("#class").fill(family)
        page.get_by_label("y of C").fill(y)
        settled(page, words)
        page.get_by_role("button", name="Make it a claim").click()
        expect(page.locator("#tally")).to_contain_text(f"{count} of {count}")
    expect(page.locator("#saved")).to_have_text("Saved")
    command = [sys.executable, "-m", "workbench", "check", "--fresh", str(server.folder / "proof.wb")]
    assert subprocess.run(command, capture_output=True).returncode == 0
    text = (server.folder / "proof.wb").read_text()
    assert "show not shatters(discs, {(-2, -2), (2, -2), (0, -2)})" in text
    assert f"show shatters(({typed}), {{(-2, -2), (2, -2), (0, 7/3)}})" in text


def test_what_is_not_decided_says_so(page):
    visit(page, "Shattering")
    page.locator("#class").fill("x -> sin(a*x) + sin(b*x^2) >= 2 + exp(-a^2) - exp(-a^2 - b^2*x^2)")
    settled(page, "undecided")
    expect(page.locator(".labeling:has-text('undecided')").first).to_be_visible()
    expect(page.locator("#make-claim")).to_be_disabled()


def test_faults_are_text_and_no_file_is_read(page, server, tmp_path):
    (outside := tmp_path / "outside.csv").write_text("cat,dog\n1,0\n")
    visit(page, "Shattering")
    for family, cause in ((f'table("{outside}")', "opens no files"), ("<img src=x>", "<")):
        page.locator("#class").fill(family)
        settled(page, "no answer")
        expect(page.locator("#headline")).to_contain_text(cause)
    page.locator("#class").fill("discs")
    page.get_by_label("x of A").fill(str(outside))
    expect(page.locator("#headline")).to_contain_text("A coordinate is a number")
    assert page.locator("#shattering img").count() == 0
    for name, request in (
        ("steps", {"target": f'm >= VCdim(table("{outside}"))'}),
        ("size", {"target": "m >= d", "values": {"d": f'VCdim(table("{outside}"))'}}),
    ):
        answer = page.request.post(f"{server.origin}/{server.token}/api/{name}", data=json.dumps(request))
        assert "opens no files" in answer.json()["error"]


def test_derive_a_bound_and_move_its_parameters(page):
    def size_is(at):
        value = workbench.derive(bound, assume="eps > 0", at=at).value
        expect(page.locator("#size[aria-busy=false] .size")).to_have_attribute("data-value", str(value))

    bound = "2*K*exp(-2*m*eps^2) <= delta"
    visit(page, "Derivation")
    page.locator("#bound").fill(bound)
    page.get_by_label("Assume").fill("eps > 0")
    page.keyboard.press("Enter")
    size_is("eps=0.1, delta=0.05, K=1000")
    for words in ("take logs", "Side conditions"):
        expect(page.locator("#steps")).to_contain_text(words)
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    for _ in range(5):
        page.get_by_label("Slider for eps").press("ArrowLeft")
    page.get_by_label("Value of delta").fill("0")
    page.get_by_label("Value of K").fill("1,5")
    expect(page.locator("#size")).to_contain_text("The value of K must be one number")
    page.get_by_label("Value of delta").fill("2^(-10)")
    page.get_by_label("Value of K").fill("973")
    size_is("eps=0.05, delta=2^(-10), K=973")
    expect(page.locator(".size-curve")).to_have_attribute("aria-label", "m against K")
    assert set(asked) == {"size"}
    page.get_by_role("button", name="Copy the LaTeX").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert r"\begin{align*}" in copied
    assert "K = 973" in copied
    page.reload()
    size_is("eps=0.05, delta=2^(-10), K=973")


def test_a_named_bound_and_plain_faults(page):
    visit(page, "Derivation")
    page.get_by_label("Bound", exact=True).select_option("adaboost")
    expect(page.locator("#size[aria-busy=false] .size")).to_have_attribute("data-value", "116")
    page.get_by_label("Value of gamma").fill("2")
    expect(page.locator("#size")).to_contain_text("no value gamma = 2 breaks the assumption")
    page.locator("#bound").fill("a*x <= b")
    expect(page.locator("#size")).to_be_empty()
    page.keyboard.press("Enter")
    expect(page.locator("#steps")).to_contain_text("which variable to solve for: a, x, b")
    expect(page.locator("#copy-latex")).to_be_disabled()
