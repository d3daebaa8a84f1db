// A tap on a figure, or Enter, enlarges it over the page. Its sliders go with it.
(() => {
  /** A figure grows at least this much, even if it must then be scrolled. */
  const LEAST_GROWTH = 1.5;
  /** Pixels around it. */
  const MARGIN = 32;

  /**
   * Shows `content` in a dialog, with `picture` enlarged.
   * @param {HTMLElement} opener
   * @param {HTMLElement} content
   * @param {HTMLElement} picture
   * @param {number} ratio Width over height.
   * @param {number} least In pixels.
   */
  function enlarge(opener, content, picture, ratio, least) {
    const dialog = Object.assign(document.createElement("dialog"), { className: "zoom" });
    dialog.setAttribute("aria-label", opener.getAttribute("aria-label") ?? altOf(opener));
    const close = Object.assign(document.createElement("button"), { className: "button" });
    close.textContent = polycopWords.close ?? "×";
    const view = Object.assign(document.createElement("div"), { tabIndex: 0 });
    view.append(content);
    dialog.append(close, view);
    document.body.append(dialog);
    dialog.showModal();
    const controls = content.querySelector(".explorer-controls")?.clientHeight ?? 0;
    const fitting = Math.min(view.clientWidth, (view.clientHeight - controls) * ratio) - MARGIN;
    // Where the screen has room, the whole figure in view is worth more than its size.
    const width = fitting > least / LEAST_GROWTH * 1.1 ? fitting : least;
    dialog.style.setProperty("--enlarged", `${Math.round(width)}px`);
    // The arrow keys then scroll it.
    view.focus();
    dialog.addEventListener("click", ({ target }) => {
      const isOnPicture = target instanceof Node && picture.contains(target);
      if (target === close || target === view || isOnPicture) dialog.close();
    });
    return new Promise((resolve) => dialog.addEventListener("close", resolve))
      .then(() => dialog.remove());
  }

  /** @param {HTMLElement} element */
  const altOf = (element) => (element.querySelector("img") ?? element).getAttribute("alt") ?? "";

  /** @param {HTMLElement} opener A plot's link, or a picture. */
  function enlargePicture(opener) {
    const shown = /** @type {HTMLImageElement} */ (opener.querySelector("img") ?? opener);
    // On a phone, this is the wide drawing, whose panels lie as the caption says.
    const picture = Object.assign(new Image(), { src: shown.src, alt: shown.alt });
    const isRedrawn = shown.currentSrc !== shown.src;
    const box = shown.getBoundingClientRect();
    const drawn = Number(shown.getAttribute("width")) || 0;
    const ratio = isRedrawn ? drawn / Number(shown.getAttribute("height")) : box.width / box.height;
    const least = LEAST_GROWTH * Math.max(box.width, opener === shown ? 0 : 0.85 * drawn);
    return enlarge(opener, picture, picture, ratio, least);
  }

  /** @param {HTMLElement} stage */
  async function enlargeSliders(stage) {
    const explorer = /** @type {HTMLElement} */ (stage.closest(".explorer"));
    const { width, height } = stage.getBoundingClientRect();
    const gap = document.createElement("div");
    gap.style.height = `${explorer.offsetHeight}px`;
    explorer.replaceWith(gap);
    await enlarge(stage, explorer, stage, width / height, LEAST_GROWTH * width);
    gap.replaceWith(explorer);
  }

  /** @type {NodeListOf<HTMLElement>} */
  const figures = document.querySelectorAll(
    `.text :is(a.plot, .explorer-stage),
    .text :is(figure, .shown, p:has(> img:only-child)) img:not(a *, label *, .explorer *, [alt=""])`,
  );
  for (const figure of figures) {
    /** @param {Event} event */
    const open = async (event) => {
      event.preventDefault();
      const dialog = figure.closest("dialog");
      if (dialog) return dialog.close();
      await (figure.matches(".explorer-stage") ? enlargeSliders : enlargePicture)(figure);
      figure.focus({ preventScroll: true });
    };
    figure.tabIndex = 0;
    figure.setAttribute("role", "button");
    figure.setAttribute("aria-haspopup", "dialog");
    figure.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.stopPropagation();
      open(event);
    });
    figure.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") open(event);
    });
  }
})();
