// What Sphinx's search expects of the page that it runs in.
document.documentElement.dataset.content_root = "../";
const SPHINX_HIGHLIGHT_ENABLED = false;
