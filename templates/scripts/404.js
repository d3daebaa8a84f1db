// Points the links at the site's root: first a guess from the address, then the nearest folder
// that holds the site's stylesheet.
(async () => {
  const links = [...document.querySelectorAll("a")];
  /** @param {string} root */
  const setRoot = (root) => {
    for (const link of links) link.href = `${root}/${link.hreflang}/index.html`;
  };
  const folders = location.pathname.split("/").slice(0, -1);
  const language = folders.findIndex((name) => links.some((link) => link.hreflang === name));
  setRoot(folders.slice(0, language < 0 ? undefined : language).join("/"));
  for (; folders.length && location.protocol !== "file:"; folders.pop()) {
    const root = location.origin + folders.join("/");
    if ((await fetch(`${root}/assets/site.css`, { method: "HEAD" })).ok) return setRoot(root);
  }
})();
