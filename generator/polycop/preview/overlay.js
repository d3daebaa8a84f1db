// Reloads the page when the course changes, and says when it is building or has lost its server.
(async () => {
  const panel = /** @type {HTMLElement} */ (document.getElementById("polycop-preview"));
  const status = /** @type {HTMLElement} */ (panel.querySelector("[role=status]"));
  const leave = () => document.querySelector("main") && dispatchEvent(new Event("polycop-leave"));
  /** @returns {Promise<undefined>} */
  const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
  /** @param {"" | "busy" | "lost"} state */
  const show = (state) => {
    panel.className = state;
    status.textContent = state && (panel.dataset[state] ?? "");
  };
  panel.querySelector(".edition")?.addEventListener("click", leave);

  for (;;) {
    // A browser allows few connections to one server, so hidden tabs hold none.
    while (document.hidden) await pause();
    try {
      const { version } = panel.dataset;
      const reply = await fetch(`/.preview/next?version=${version}`);
      if ((await reply.text()) === version) {
        show("");
        continue;
      }
      show("busy");
      // The old page stays until the new one is ready. The answer follows any save made meanwhile.
      await fetch(location.href, { method: "HEAD" });
      leave();
      location.reload();
      return;
    } catch {
      // Leaving the page fails its requests too, which is no news.
      await pause();
      show("lost");
    }
  }
})();
