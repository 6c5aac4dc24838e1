"""The bibliography: keys that read as the citations do, titles as printed, and short links."""

from unicodedata import normalize
from urllib.parse import urlsplit

from pybtex.backends.plaintext import Backend
from pybtex.plugin import register_plugin
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style
from pybtex.style.labels import BaseLabelStyle
from pybtex.style.sorting.author_year_title import SortingStyle
from pybtex.style.template import field, href, sentence


def surname(person):
    return str(Text(" ").join(person.rich_prelast_names + person.rich_last_names))


class AuthorsAndYear(BaseLabelStyle):
    """Such as "Cohn, Atlas and Ladner 1994"."""

    def format_labels(self, sorted_entries):
        for entry in sorted_entries:
            *others, last = map(surname, entry.persons["author"])
            authors = f"{', '.join(others)} and {last}" if others else last
            yield f"{authors} {entry.fields['year']}"


class BySurname(SortingStyle):
    def person_key(self, person):
        """An accented letter sorts with the plain one."""
        return normalize("NFD", surname(person)).encode("ascii", "ignore").decode().lower()


class BookStyle(Style):
    default_label_style = AuthorsAndYear
    default_sorting_style = BySurname

    def format_title(self, e, which_field, as_sentence=True):
        """The inherited method would lower the capitals."""
        return sentence[field(which_field)] if as_sentence else field(which_field)

    def format_url(self, e):
        """A whole address is too long for a phone, so the link shows its site."""
        address = e.fields.get("url")
        return href(address)[urlsplit(address).hostname] if address else super().format_url(e)


def setup(app):
    register_plugin("pybtex.style.formatting", "book", BookStyle)
    # Each citation asks for this one, and pybtex would search all the libraries for it each time.
    register_plugin("pybtex.backends", "plaintext", Backend, force=True)
    return {"parallel_read_safe": True}
