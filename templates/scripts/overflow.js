// What scrolls inside the page shows on which sides it goes on, and can be reached by keyboard.
(() => {
  const BOXES = `pre, .scroll, .equation > .math, .display, .wide, .text > table,
    .text > :is(div, center):has(> table)`;

  /** @param {Element} box */
  const mark = (box) => {
    const hiddenWidth = box.scrollWidth - box.clientWidth;
    // A formula's ink may stick out of its box, which never scrolls down.
    const hiddenHeight = box.matches("pre") ? box.scrollHeight - box.clientHeight : 0;
    const sides = {
      left: box.scrollLeft > 1,
      right: hiddenWidth - box.scrollLeft > 1,
      below: hiddenHeight - box.scrollTop > 1,
    };
    for (const [side, isCut] of Object.entries(sides)) box.classList.toggle(`more-${side}`, isCut);
    if (hiddenWidth > 0 || hiddenHeight > 0) box.setAttribute("tabindex", "0");
  };

  const boxes = document.querySelectorAll(BOXES);
  const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => mark(target)));
  for (const box of boxes) {
    observer.observe(box);
    box.addEventListener("scroll", () => mark(box), { passive: true });
  }
  // A font or a picture changes the width of the contents, and not that of the box.
  const markAll = () => boxes.forEach(mark);
  document.fonts.ready.then(markAll);
  document.fonts.addEventListener("loadingdone", markAll);
  addEventListener("load", markAll);
})();
