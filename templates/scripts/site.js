// The frame of a page: theme, current section, language switcher, copy buttons.
"use strict";

// The scripts that follow this one in the bundle use it too.
/** @type {Record<string, string>} */
const polycopWords = JSON.parse(document.getElementById("site-words")?.textContent ?? "{}");

(() => {
  const root = document.documentElement;
  /** @param {string} selector */
  const all = (selector) => [...document.querySelectorAll(selector)];

  for (const button of all("button.theme")) {
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
    button.ariaPressed = String(isDark());
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      button.ariaPressed = String(isDark());
      try {
        localStorage.setItem("polycop-theme", root.dataset.theme);
      } catch {
        // Where storage is refused, the choice holds for this page only.
      }
    });
  }

  // A generated id differs between languages, so the language links also give the heading's index.
  const headings = all("article > :is(h2, h3)");
  const section = new URLSearchParams(location.search).get("section");
  const requested = headings.find((_, index) => String(index) === section);
  if (requested && !document.querySelector(":target")) {
    history.replaceState(null, "", `${location.pathname}#${requested.id}`);
    requested.scrollIntoView();
  }
  const languageLinks = /** @type {HTMLAnchorElement[]} */ (all(".languages a"))
    .map((link) => ({ link, address: link.href }));
  const outline = all("nav.outline a");
  const trackSection = () => {
    /** @param {Element} element */
    const top = (element) => element.getBoundingClientRect().top;
    const target = document.querySelector(":target");
    // The last sections of a page cannot scroll to the top.
    const atEnd = scrollY + innerHeight >= root.scrollHeight - 2;
    const limit = atEnd && target && top(target) >= 0 ? top(target) + 1 : innerHeight / 4;
    const current = headings.findLast((one) => top(one) < limit);
    outline.forEach((link, index) => {
      link.ariaCurrent = headings[index] === current ? "true" : null;
    });
    const query = current && !current.id.startsWith("sec-")
      ? `?section=${headings.indexOf(current)}`
      : "";
    const place = current ? `${query}#${current.id}` : headings.length ? "" : location.hash;
    for (const { link, address } of languageLinks) link.href = address + place;
  };
  for (const event of ["scroll", "hashchange", "load"]) addEventListener(event, trackSection);
  trackSection();

  for (const code of all("article pre > code")) {
    const frame = Object.assign(document.createElement("div"), { className: "copyable" });
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      ariaLive: "polite",
    });
    button.textContent = polycopWords.copy;
    button.addEventListener("click", async () => {
      if (navigator.clipboard) {
        await navigator.clipboard.writeText(code.textContent);
      } else {
        // A page served over plain HTTP has no clipboard object.
        getSelection()?.selectAllChildren(code);
        document.execCommand("copy");
      }
      button.textContent = polycopWords.copied;
      setTimeout(() => (button.textContent = polycopWords.copy), 1500);
    });
    const pre = /** @type {Element} */ (code.parentElement);
    pre.before(frame);
    frame.append(pre, button);
  }

  // What scrolls must be reachable by keyboard.
  const overflow = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const isTall = target.matches("pre") && target.scrollHeight > target.clientHeight;
      if (isTall || target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    }
  });
  const watch = () =>
    all("pre, .scroll, .equation > .math").forEach((box) => overflow.observe(box));
  watch();
  document.fonts.ready.then(() => {
    overflow.disconnect();
    watch();
  });
})();
