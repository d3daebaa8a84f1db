"""What a quiz says in every format: its letters, its instruction and its verdicts."""

from collections.abc import Sequence

from msgspec import structs

from polycop.document.nodes import Choice, NumericAnswer, Quiz

Words = dict[str, str]


def lettered(quiz: Quiz, words: Words, order: Sequence[int] = ()) -> Quiz:
    """The quiz with a letter on each choice. `order` gives each by its rank in the source, from 1.

    Choices get numbers if the language has too few letters.
    """
    choices, alphabet = quiz.choices, words["choice_letters"]
    ordered = [choices[rank - 1] for rank in order] or choices
    letters = alphabet if len(ordered) <= len(alphabet) else map(str, range(1, len(ordered) + 1))
    named = (
        structs.replace(choice, letter=letter)
        for choice, letter in zip(ordered, letters, strict=False)
    )
    return quiz.with_children(
        [next(named) if isinstance(part, Choice) else part for part in quiz.children]
    )


def instruction(quiz: Quiz, words: Words) -> str:
    """Empty unless several choices may be right."""
    return words["choose_several"] if quiz.type == "multiple" else ""


def verdict(choice: Choice, words: Words) -> str:
    return words["choice_right" if choice.is_correct else "choice_wrong"]


def margin_of(answer: NumericAnswer, space: str = "\u00a0") -> str:
    """What follows a numeric answer that need not be exact."""
    return f"{space}±{space}{answer.margin}" if float(answer.tolerance) else ""


def short_answer(quiz: Quiz) -> str:
    """The number with its margin, or the letters of the right choices of a lettered quiz."""
    if answer := quiz.answer:
        return answer.text + margin_of(answer)
    return ", ".join(choice.letter for choice in quiz.choices if choice.is_correct)
