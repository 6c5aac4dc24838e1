"""Adjust what Jupyter Book puts on each page."""


def drop_thebe(app, pagename, templatename, context, doctree):
    """Thebe is never used here, and its scripts declare one constant twice."""
    scripts = context.get("script_files", [])
    scripts[:] = [
        script
        for script in scripts
        if "thebe"
        not in f"{script.filename} {script.attributes.get('body', '')}".lower()
    ]


def setup(app):
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
