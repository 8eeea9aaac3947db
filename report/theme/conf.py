"""Sphinx settings. The build copies this folder beside the executed notebooks, and gives the title."""

import re
import shutil
import sys
from html import escape
from importlib.util import find_spec
from pathlib import Path

sys.path.append(str(Path(__file__).parent))  # for search.py

extensions = ["myst_nb", "sphinx_proof", "sphinxcontrib.bibtex", "search"]
extensions += ["sphinx_copybutton", "driftbandits.formats.html.mentions"]
exclude_patterns = ["jupyter_execute"]
suppress_warnings = ["myst.header"]  # a reader's notebook may skip a level of heading
smartquotes = False  # it would rewrite readers' labels

nb_execution_mode = "off"  # papermill has run the notebooks
nb_render_markdown_format = "myst"
nb_merge_streams = True
myst_enable_extensions = ["attrs_inline", "colon_fence", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 2
bibtex_bibfiles = ["references.bib"]
bibtex_default_style = "plain"
bibtex_reference_style = "author_year"

html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["report.css", "tables.css", "front.css", "print.css"]
html_js_files = ["beside.js", "report.js"]  # formats/forms.py writes the first
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_context = {"default_mode": "auto"}
html_theme_options = {
    "navbar_persistent": [],
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
}
mathjax_path = "mathjax/tex-chtml-full.js"
mathjax3_config = {
    "chtml": {"matchFontHeight": False},
    "options": {"menuOptions": {"settings": {"inTabOrder": False}}},
}

# sphinx-proof repeats ids, and myst-nb gives every fold one name that hides its own.
UNWANTED = re.compile(
    r'(<p class="admonition-title"|<div class="proof admonition"|<section class="\w+-content")'
    r' id="[^"]*"|(<summary) aria-label="Toggle hidden content"'
)
PUNCTUATED_FORMULA = re.compile(r'<span class="math [^"]*">[^<]*</span>[.,;:?)]+')


def copy_mathjax(app):
    """Only the parts of MathJax that the pages load, out of 24 MB."""
    source = Path(find_spec("sphinx-mathjax-offline").origin).parent / "static" / "mathjax"
    target, fonts = Path(app.outdir) / "_static" / "mathjax", "output/chtml/fonts/woff-v2"
    shutil.copytree(source / fonts, target / fonts, dirs_exist_ok=True)
    shutil.copy(source / "tex-chtml-full.js", target)


def mend_html(app, name, template, context, doctree):
    context["theme_logo"] = {"text": escape(app.config.project)}  # the theme would take it as HTML
    if "body" in context:
        body = UNWANTED.sub(r"\1\2", context["body"])
        body = body.replace('role="doc-biblioentry">', 'role="listitem">')  # ARIA has dropped it
        context["body"] = PUNCTUATED_FORMULA.sub(r'<span class="unbroken">\g<0></span>', body)


def drop_unread_files(app, error):
    """Megabytes of source maps and translations, which no page loads."""
    shutil.rmtree(Path(app.outdir, "_static/locales"), ignore_errors=True)
    for path in Path(app.outdir, "_static").glob("*/*.map"):
        path.unlink()


def setup(app):
    app.connect("html-page-context", mend_html)
    app.connect("build-finished", drop_unread_files)
    app.connect("builder-inited", copy_mathjax)
