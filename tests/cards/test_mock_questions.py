from tests.cards.support import catalog


def test_no_list_of_steps_is_left_in_a_question():
    # The line is read only at the top of its section. Lower down it is shown as text, and every step is graded.
    questions = {name: card.asked.question for name, card in catalog().cards.items() if card.asked}
    assert questions
    assert [name for name, question in questions.items() if "steps:" in question] == []
