"""Build the site, serve it on this machine, and open it in Chromium."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import SimpleQueue

import nbformat
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [TOC["root"], *(entry["file"] for part in TOC["parts"] for entry in part["chapters"])]
CLIPPED = ROOT / "tests/book/clipped.js"
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def build(folder, *options):
    """The site, from the stored outputs."""
    program = Path(sys.executable).with_name("jupyter-book")
    command = [program, "build", ROOT, "--path-output", folder, "--quiet", *options]
    subprocess.run(command, env=os.environ | {"STORED": "1"}, check=True)
    return folder / "_build/html"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def download(site, name):
    """The notebook that a page's download button gives."""
    (link,) = parsed(site / f"{name}.html").select('a[href$=".ipynb"]')
    return nbformat.read((site / name).parent / link["href"], 4)


@contextmanager
def served(site, probe=None):
    """The site's address, and what its pages post. Each page also runs the script `probe`."""
    reports = SimpleQueue()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not (probe and "/fit.js" in self.path):
                return super().do_GET()
            self.send_response(200)
            self.end_headers()
            for script in (site / "_static/fit.js", CLIPPED, probe):
                self.wfile.write(script.read_bytes())

        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", reports
        server.shutdown()


@contextmanager
def launched(chromium):
    """A browser that shows its scrollbars, and can reach nothing but this machine."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=FLAGS, ignore_default_args=["--hide-scrollbars"]
        )


class Reader:
    """Keeps a tab for each kind of device, and so the site's scripts compiled, as readers do."""

    def __init__(self, browser, address):
        self.browser, self.address, self.tabs, self.faults = browser, address, {}, []

    def _tab(self, **device):
        if (kind := repr(device)) not in self.tabs:
            page = self.tabs[kind] = self.browser.new_page(reduced_motion="reduce", **device)
            page.on("pageerror", lambda error: self.faults.append(str(error)))
            page.on("response", lambda got: got.status >= 400 and self.faults.append(got.url))
            page.on("request", self._note_if_outside)
        return self.tabs[kind]

    def _note_if_outside(self, request):
        if not request.url.startswith((self.address, "data:")):
            self.faults.append(request.url)

    @contextmanager
    def visit(self, name, width=1280, scheme="light", query="", **device):
        """A page with its maths typeset. A script error or a failed or outside request fails."""
        page = self._tab(**device)
        self.faults.clear()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media="screen", color_scheme=scheme)
        try:
            page.goto(f"{self.address}{name}.html{query}")
            page.wait_for_selector("html[data-fitted]")
            yield page
        finally:
            page.evaluate("localStorage.clear()")
            page.goto("about:blank")
        assert not self.faults, self.faults


def shown(figure):
    """The setting of the one frame that a figure with controls shows."""
    return figure.locator("img:visible").get_attribute("data-setting")
