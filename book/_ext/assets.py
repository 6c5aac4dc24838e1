"""The site's scripts and fonts. All are served with it, and none comes from another host."""

import shutil
from pathlib import Path

MODULES = Path(__file__).parents[2] / "node_modules"
FONT = "@mathjax/mathjax-newcm-font"
# For each npm package, its folder in _static and the files that pages load.
COPIED = {
    "mathjax": (
        "mathjax",
        "LICENSE startup.js core.js input/tex.js input/tex/**/*.js output/chtml.js a11y/assist*",
    ),
    FONT: ("mathjax/mathjax-newcm-font", "chtml.js chtml/*/*"),
    "@fontsource-variable/source-serif-4": (
        "serif",
        "LICENSE files/*-latin-wght-* files/*-greek-wght-*",
    ),
}
MATHJAX = {
    "loader": {
        "load": ["input/tex", "output/chtml", "a11y/assistive-mml"],
        "paths": {"fonts": "[mathjax]"},
    },
    "output": {
        "font": "mathjax-newcm",
        "displayOverflow": "linebreak",
        "linebreaks": {"lineleading": 0.45},
    },
}
SCRIPTS = ("drawers.js", "fit.js", "previews.js", "zoom.js")
UNUSED = ("thebe", "toggle", "design", "proof.css", "exercise.css")
NIGHT = Path(__file__).with_name("night.svg")


def configure(app, config):
    config.templates_path.append(str(Path(__file__).parent))  # layout.html
    config.mathjax_path = "mathjax/startup.js"
    config.mathjax3_config = dict(MATHJAX)
    app.set_html_assets_policy("always")  # previews and search results have formulas


def copy(app, error):
    if error or app.builder.name != "html":
        return
    for package, (folder, patterns) in COPIED.items():
        if not (source := MODULES / package).is_dir():
            raise FileNotFoundError(f"The site needs {package}. Run `npm ci`.")
        for file in (file for pattern in patterns.split() for file in source.glob(pattern)):
            target = Path(app.outdir, "_static", folder, file.relative_to(source))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)


def choose(app, pagename, templatename, context, doctree):
    """Give a page its own scripts, and take away those of features that the book lacks."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            file
            for file in context[kind]
            if not any(
                word in f"{file.filename} {file.attributes.get('body', '')}".lower()
                for word in UNUSED
            )
        ]
    body = context.get("body", "")
    own = {
        "game.js": 'id="threshold-game"' in body,
        "search.js": pagename == "search",
    }
    for script in (*SCRIPTS, *filter(own.get, own)):
        app.add_js_file(script, defer="defer")
    if body:
        context["body"] = body + NIGHT.read_text()


def setup(app):
    app.connect("config-inited", configure, priority=100)
    app.connect("html-page-context", choose, priority=900)
    app.connect("build-finished", copy)
    return {"parallel_read_safe": True}
