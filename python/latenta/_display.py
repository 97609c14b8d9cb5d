"""A model's topics as a table for notebooks."""

from collections.abc import Iterable
from html import escape

from latenta.types import Topic


def topics_table(heading: str, topics: Iterable[Topic], notes: Iterable[str]) -> str:
    rows = "".join(_row(topic, "") + "".join(_row(sub, "↳ ") for sub in topic["subtopics"]) for topic in topics)
    remarks = "".join(f"<li>{escape(note)}</li>" for note in notes)
    # The classes keep MathJax from reading "$5 and $6" as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><code>{escape(heading)}</code></p><table>'
        f"<thead><tr><th>id</th>{_cell('th', 'name')}<th>size</th>{_cell('th', 'terms')}</tr></thead>"
        f"<tbody>{rows}</tbody></table>{remarks and f'<ul>{remarks}</ul>'}</div>"
    )


def _row(topic: Topic, mark: str) -> str:
    name = escape(topic["name"])
    details = [escape(", ".join(topic["terms"]))]
    details += [f"<i>{escape(text)}</i>" for example in topic["examples"][:1] if (text := example["text"])]
    return (
        f"<tr><td>{topic['id']}</td>{_cell('td', mark + name if mark else f'<b>{name}</b>')}"
        f"<td>{topic['size']:,}</td>{_cell('td', '<br>'.join(details))}</tr>"
    )


def _cell(tag: str, html: str) -> str:
    return f'<{tag} style="text-align: left">{html}</{tag}>'
