"""Lists the texts that lack a Portuguese translation, ready to paste into a .po file, and those no longer used."""

from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import escape, read_po

ROOT = Path(__file__).parents[1]
_JINJA = {"**": {"silent": "false", "newstyle_gettext": "true"}}


def marked_texts() -> dict[str, str]:
    """Each text marked with `_()`, and the first file that has it."""
    found = [
        *extract_from_dir(ROOT / "app", [("**.py", "python")]),
        *extract_from_dir(ROOT / "templates", [("**", "jinja2.ext:babel_extract")], _JINJA),
    ]
    texts: dict[str, str] = {}
    for path, _line, text, *_rest in found:
        texts.setdefault(str(text), path)
    return texts


def translations() -> list[tuple[str, str]]:
    pairs = []
    for path in sorted((ROOT / "app/locale/pt_BR").glob("*.po")):
        with path.open("rb") as file:
            pairs += [(str(message.id), str(message.string)) for message in read_po(file) if message.id]
    return pairs


if __name__ == "__main__":
    marked, translated = marked_texts(), {text for text, translation in translations() if translation}
    for text, path in marked.items():
        if text not in translated:
            print(f'# {path}\nmsgid {escape(text)}\nmsgstr ""\n')
    for text in sorted(translated - marked.keys()):
        print(f"# no longer used: {text}")
