// What Sphinx's search expects of the page that it runs in.
document.documentElement.dataset.content_root = "../";
const SPHINX_HIGHLIGHT_ENABLED = false;

// An excerpt comes from the article. Sphinx would take all of `main`, with the search box and the lists of contents.
document.addEventListener("DOMContentLoaded", () => {
  Search.htmlToText = (html, anchor) => {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    return ((anchor && article?.querySelector(anchor)) || article)?.textContent ?? "";
  };
});
