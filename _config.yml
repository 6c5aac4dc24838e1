title: Theory of Active Learning
author: The Theory of Active Learning contributors, after a lecture by Steve Hanneke
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, node_modules, ".*", "**.ipynb_checkpoints"]
bibtex_bibfiles: [book/references.bib]

# book/_ext/fresh_outputs.py runs the notebooks, side by side.
execute:
  execute_notebooks: "off"
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

# The one place for the repository's address, such as https://github.com/OWNER/NAME.
# Setting it adds the Binder button, and makes downloaded chapters install from it.
repository:
  url: ""

latex:
  latex_documents:
    targetname: theory-of-active-learning.tex
    author: The Theory of Active Learning contributors\\after a lecture by Steve Hanneke

launch_buttons:
  binderhub_url: ""

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_exercise
    - sphinx_proof
  local_extensions:
    api_entries: book/_ext
    assets: book/_ext
    bibliography_style: book/_ext
    downloads: book/_ext
    fast_build: book/_ext
    fresh_outputs: book/_ext
    pdf_setup: book/_ext
    references: book/_ext
    site_setup: book/_ext
    source_archive: book/_ext
    typography: book/_ext
  config:
    nb_merge_streams: true
    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    numfig_secnum_depth: 1
    bibtex_reference_style: author_year
    napoleon_google_docstring: false
    napoleon_use_rtype: false
    nitpick_ignore_regex: [["py:(class|obj)", "(?!activelearn\\.|al\\.).*"]]  # types are given in plain words
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    autodoc_member_order: bysource
    default_role: code
    html_static_path: [book/_static]
    html_css_files: [book.css, controls.css]
    latex_additional_files: [book/_latex/bbm.sty, book/_latex/book-style.sty]
    latex_domain_indices: false
    latex_elements:
      printindex: ""
      papersize: a4paper
      extraclassoptions: oneside
      fvset: \fvset{fontsize=\footnotesize}
      preamble: \usepackage{book-style}
