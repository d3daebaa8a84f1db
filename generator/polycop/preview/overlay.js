// Reloads the page when the course changes, and keeps its scroll position.
(async () => {
  const panel = /** @type {HTMLElement} */ (document.getElementById("polycop-preview"));
  const key = "polycop-scroll " + location.pathname;
  const savedScroll = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  if (savedScroll !== null) {
    const restore = () => scrollTo({ top: Number(savedScroll), behavior: "instant" });
    restore();
    addEventListener("load", restore);
  }
  /** @returns {Promise<undefined>} */
  const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
  let version = panel.dataset.version;
  /** @type {AbortController | undefined} */
  let rebuild;
  for (;;) {
    // A browser allows few connections to one server, so hidden tabs hold none.
    while (document.hidden) await pause();
    const reply = await fetch("/.preview/next?version=" + version).catch(pause);
    const latest = reply?.ok ? await reply.text() : version;
    if (latest === version) continue;
    version = latest;
    panel.className = "busy";
    // The old page stays, and keeps listening, until the new one is ready.
    rebuild?.abort();
    rebuild = new AbortController();
    fetch(location.href, { method: "HEAD", signal: rebuild.signal }).then(
      () => {
        sessionStorage.setItem(key, String(scrollY));
        location.reload();
      },
      () => {},
    );
  }
})();
