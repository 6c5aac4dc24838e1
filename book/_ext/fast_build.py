"""Write the site on every core, and keep the source listings while they are current."""

import atexit
import gc
import os
import shutil
from pathlib import Path

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.parallel import ParallelTasks, make_chunks

from fingerprint import changed, files_in, fingerprint

BOOK = Path(__file__).parents[1]
CORES = os.process_cpu_count()


class Builder(StandaloneHTMLBuilder):
    """Pages are written in forked processes: what `html-page-context` notes there is lost."""

    def read(self):
        names = super().read()
        self.app.parallel = CORES + 1  # Sphinx keeps one for itself
        return names

    def gen_pages_from_extensions(self):
        """Sphinx renews a listing only if its module is newer, and misses its menu and links."""
        listings = Path(self.outdir, "_modules")
        stamp = Path(self.doctreedir, "listings.stamp")
        if changed(stamp, current := self._listings_fingerprint()):
            shutil.rmtree(listings, ignore_errors=True)
        pages = [page for pages in self.events.emit("html-collect-pages") for page in pages]
        if self.parallel_ok and len(pages) > CORES:
            tasks = ParallelTasks(CORES)
            for chunk in make_chunks(pages, CORES):
                tasks.add_task(self._write_pages, chunk)
            tasks.join()
        else:
            self._write_pages(pages)
        if not self.app._warncount:  # a warning must come again in the next build
            stamp.write_text(current)

    def _write_pages(self, pages):
        for page in pages:
            self.handle_page(*page)

    def _listings_fingerprint(self):
        settings = [Path(self.srcdir, "_config.yml"), Path(self.srcdir, "_toc.yml")]
        return fingerprint(
            [*settings, *files_in(BOOK / "_ext"), *files_in(BOOK / "_static")],
            self.build_info.config_hash,
            sorted((name, str(title)) for name, title in self.env.titles.items()),
            sorted(self.env.get_domain("py").objects.items()),
        )


def setup(app):
    gc.disable()  # the pages' trees live long, and collecting frees little
    atexit.register(gc.freeze)  # or Python would collect them all before it ends
    app.add_builder(Builder, override=True)
    return {"parallel_read_safe": True}
