"""Problems, questions, the formula sheet and a mock interview in a real browser."""

from playwright.sync_api import expect


def test_a_formula_is_typeset_as_it_is_typed_and_any_form_is_right(page):
    page.goto("/cards/full/problems")
    problem = page.locator(".problem", has_text="The divisor")
    problem.get_by_role("textbox").press_sequentially("(2n-2)/2")
    expect(problem.locator(".reading .mfrac")).to_be_visible()

    problem.get_by_role("button", name="Check").click()
    expect(page.get_by_role("status")).to_contain_text("Right")


def test_a_solution_can_be_shown_and_the_numbers_drawn_again(page):
    page.goto("/cards/full/problems")
    problem = page.locator(".problem", has_text="Any rows")
    problem.get_by_role("button", name="Show the solution").click()
    expect(problem).to_contain_text("The answer is")

    problem.get_by_role("button", name="New numbers").click()
    expect(problem).not_to_contain_text("The answer is")


def test_a_spoken_answer_is_recorded_in_the_browser_and_its_points_are_ticked(page):
    page.goto("/cards/full/questions/a-large-sample?card=full")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))
    expect(page.get_by_text("one part in a million")).to_be_hidden()
    page.keyboard.press("v")
    expect(page.get_by_role("button", name="Stop recording")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("audio[src^='blob:']")).to_be_visible()

    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.locator("#found")).to_contain_text("1 of 2")
    assert max(map(len, sent)) < 100


def test_cover_mode_hides_a_block_until_it_is_uncovered_and_keeps_the_tick(page):
    page.goto("/decks/generalization/formula-sheet?cover=true")
    first, second = page.locator(".block").nth(0), page.locator(".block").nth(1)
    expect(page.locator(".block")).to_have_count(24)
    for block, key, tick in [(first, "1", "Knew it"), (second, "2", "Missed")]:
        expect(block.locator(".katex-display").first).to_be_hidden()
        page.keyboard.press("Enter")
        expect(block.locator(f"[data-key='{key}']")).to_be_visible()
        page.keyboard.press(key)
        expect(block.locator(".known")).to_contain_text(tick)

    page.reload()
    expect(page.locator(".known .grade")).to_have_text(["Knew it", "Missed"])


def test_a_mock_survives_a_reload_and_ends_in_a_debrief(page, clock):
    page.goto("/practice")
    page.keyboard.press("Enter")
    page.wait_for_url("**/attempts/*")
    question = page.locator("#statement").inner_text()
    clock.move(minutes=5)
    page.reload()
    expect(page.get_by_role("timer")).to_contain_text("left of 20:00")
    assert page.locator("#statement").inner_text() == question

    page.get_by_role("button", name="End early").click()
    page.get_by_role("dialog").get_by_role("button", name="End early").click()
    page.get_by_role("button", name="Leave ungraded").click()
    expect(page.locator("main")).to_contain_text("1 question in 5:00 of 20 minutes")
