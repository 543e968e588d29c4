import pytest
from playwright.sync_api import expect

from tests.browser.axe import expect_accessible
from tests.decks.files import card_text, write
from tests.support import SMALLEST_CARD

MINE = SMALLEST_CARD + "Mine."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_card_is_written_mended_and_drilled(page, settings):
    page.goto("/cards")
    page.keyboard.press("w")
    box = page.get_by_label("Markdown")
    expect(page.get_by_label("Preview")).to_contain_text("The variance of a sample mean")
    box.fill(card_text(r"$\nope$ is all.", title="Jensen"))
    expect(page.get_by_label("Faults")).to_contain_text(r"Undefined control sequence: \nope")
    press(page, "Line 5")
    page.keyboard.press("Shift+End")
    page.keyboard.type("By convexity, $x^2$.")
    expect(page.get_by_label("Preview").locator(".katex")).to_have_count(1)
    expect(page.get_by_label("Faults")).to_be_empty()
    page.get_by_label("Deck").fill("Convexity")
    page.keyboard.press("Control+s")
    page.wait_for_url("**/editor/files/convexity/jensen.md")
    assert (settings.own_cards / "convexity/jensen.md").read_text() == box.input_value()
    press(page, "Start")
    press(page, "Reveal")
    expect(page.get_by_text("By convexity")).to_be_visible()


def test_unsaved_text_survives_a_reload_a_dead_server_and_a_conflict(page, server, settings):
    page.goto("/editor/files/bessel.md")
    box = page.get_by_label("Markdown")
    box.fill(MINE)
    server.stop()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    file = write(settings.own_cards, "bessel.md", SMALLEST_CARD + "Theirs.")
    server.start()
    press(page, "Retry")
    expect(page.get_by_label("The file on disk")).to_have_value(file.read_text())
    press(page, "Keep editing")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Unsaved changes restored")
    expect(box).to_have_value(MINE)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("changed on disk")
    assert file.read_text().endswith("Theirs.")
    press(page, "Replace it with my text")
    expect(page.get_by_role("status")).to_have_text("Saved")
    assert file.read_text() == MINE
    file.write_text(SMALLEST_CARD)
    page.reload()
    expect(box).to_have_value(SMALLEST_CARD)


def test_a_draft_outlives_its_tab_until_it_is_discarded(page):
    page.goto("/editor/new")
    page.get_by_label("Markdown").fill("Half a thought")
    later = page.context.new_page()
    page.close()
    later.goto("/editor/new")
    expect(later.get_by_label("Markdown")).to_have_value("Half a thought")
    press(later, "Discard changes")
    press(later, "Discard")
    expect(later.get_by_role("status")).to_have_text("Not saved yet")
    later.reload()
    expect(later.get_by_label("Preview")).to_contain_text("The variance of a sample mean")


def test_a_save_in_one_tab_keeps_the_draft_of_another(page):
    page.goto("/editor/files/bessel.md")
    page.get_by_label("Markdown").fill("Half a thought")
    second = page.context.new_page()
    second.goto("/editor/files/bessel.md")
    second.get_by_label("Markdown").fill(MINE)
    press(second, "Save")
    expect(second.get_by_role("status")).to_have_text("Saved")
    page.wait_for_function("() => JSON.stringify(localStorage).includes('Half a thought')")
    page.close()
    second.reload()
    expect(second.get_by_label("Markdown")).to_have_value("Half a thought")


def test_the_preview_follows_the_cursor_down_a_long_card(page, settings):
    write(settings.own_cards, "long.md", card_text("".join(f"### Part {n} of it\nText.\n" for n in range(40))))
    page.goto("/editor/files/long.md#line-83")
    expect(page.get_by_role("heading", name="Part 39 of it")).to_be_in_viewport()


def test_an_upload_is_checked_in_full_and_can_be_deleted(page, settings, tmp_path):
    page.goto("/editor")
    page.get_by_label("Markdown files and images").set_input_files(write(tmp_path, "bad.md", card_text(r"$\tr$")))
    press(page, "Upload")
    expect(page.get_by_text(r"Line 5: Undefined control sequence: \tr.")).to_be_visible()
    page.get_by_role("button", name="Delete").first.click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="2 files")).to_be_visible()
    assert not (settings.own_cards / "bad.md").exists()


@pytest.mark.parametrize(("width", "scheme"), [(390, "light"), (1440, "dark")])
def test_the_pages_fit_and_pass_axe(new_page, settings, width, scheme):
    write(settings.own_cards, "bad.md", card_text(r"$\tr$"))
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    for path in ("/editor", "/editor/files/bad.md"):
        page.goto(path)
        expect(page.get_by_text("Undefined control sequence")).to_be_visible()
        expect_accessible(page)
