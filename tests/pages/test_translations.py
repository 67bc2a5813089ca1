import re
from collections import defaultdict

import pytest

from app.engine.messages import Refusal
from app.web.language import LANGUAGES, read_number, read_numbers
from tools.translations import marked_texts, translations

ADVICE = "Run `python tools/translations.py` for the entries to add or remove."


def gaps(text):
    return sorted(set(re.findall(r"%\(\w+\)s", text)))


def test_every_text_is_translated_and_every_translation_is_used():
    assert {text for text, translation in translations() if translation} == marked_texts().keys(), ADVICE


def test_a_translation_has_the_same_gaps_as_its_text():
    assert [text for text, translation in translations() if gaps(text) != gaps(translation)] == []


def test_a_text_has_one_translation():
    found = defaultdict(set)
    for text, translation in translations():
        found[text].add(translation)
    assert {text: versions for text, versions in found.items() if len(versions) > 1} == {}


@pytest.mark.parametrize(
    ("header", "word"),
    [("pt-BR,pt;q=0.9,en;q=0.8", "Treinar"), ("pt", "Treinar"), ("en;q=0.4,pt;q=0.3", "Play"), ("fr", "Play")],
)
def test_the_page_follows_the_browsers_language(api, header, word):
    api.create(model="mlp", dataset="xor")
    assert f"<span>{word}</span>" in api.client.get("/", headers={"Accept-Language": header}).text


@pytest.mark.parametrize(
    ("text", "whole", "number"),
    [
        ("0,0025", False, 0.0025),
        (" 0.0025 ", False, 0.0025),
        ("−1,5e-3", False, -0.0015),
        ("1,000", False, 1),
        ("10.000", True, 10_000),
        ("10,000", True, 10_000),
        ("10 000", True, 10_000),
        ("1e4", True, 10_000),
    ],
)
def test_typed_numbers(text, whole, number):
    assert read_number(text, whole) == number


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1,2,3", "1.000,5", "0.1 0.2", "1 5"])
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(Refusal, match="is not a number"):
        read_number(text)


@pytest.mark.parametrize(
    "text", ["0,5 1,25", "0,5; 1,25", "0,5, 1,25", "0.5,1.25", "[0.5, 1.25]", "0,5\t1,25\n", "0,5 1.25"]
)
def test_typed_lists(text):
    assert read_numbers(text) == [0.5, 1.25]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
@pytest.mark.parametrize("number", [0.00012, 1e-9, -3.0, 1e22, 0.1 + 0.2, 123456.789])
def test_a_shown_number_can_be_typed_back(language, number):
    assert read_number(language.exact(number)) == number
    assert read_number(language.number(number)) == pytest.approx(number, rel=1e-3)
