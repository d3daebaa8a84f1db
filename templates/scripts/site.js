// The frame of a page: theme, menu, current section, language switcher, copy buttons.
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
    const showState = () => button.setAttribute("aria-pressed", String(isDark()));
    showState();
    // Back restores a page as it was left, and another tab may have changed the theme since.
    for (const event of ["pageshow", "storage"]) {
      addEventListener(event, () => {
        try {
          root.dataset.theme = localStorage.getItem("polycop-theme") ?? "";
        } catch {
          // The page keeps its theme.
        }
        showState();
      });
    }
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      showState();
      try {
        localStorage.setItem("polycop-theme", root.dataset.theme);
      } catch {
        // Where storage is refused, the choice holds for this page only.
      }
    });
  }

  const menu = document.getElementById("site-lessons");
  const menuButton = /** @type {HTMLElement | null} */ (document.querySelector("button.menu"));
  if (menu && menuButton) {
    const hasPopover = "popover" in root;
    /** @param {boolean} isOpen */
    const setMenu = (isOpen) => {
      if (hasPopover) return void menu.togglePopover(isOpen);
      // Safari has popovers from version 17.
      if (menu.classList.contains("open") === isOpen) return;
      menu.classList.toggle("open", isOpen);
      menuButton.setAttribute("aria-expanded", String(isOpen));
      (isOpen ? menu.querySelector("button") : menuButton)?.focus();
    };
    if (!hasPopover) {
      menuButton.addEventListener("click", () => setMenu(!menu.classList.contains("open")));
      menu.querySelector("button")?.addEventListener("click", () => setMenu(false));
      menu.addEventListener("keydown", ({ key }) => key === "Escape" && setMenu(false));
    }
    // It would hide whatever has the focus.
    addEventListener("focusin", ({ target }) => {
      const isControl = target instanceof Element && target.matches(":focus-visible");
      if (isControl && target !== menuButton && !menu.contains(target)) setMenu(false);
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
  const entries = all(".terms > [id]");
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
    // The glossary has another order in each language, and the same ids.
    const inView = entries.filter((one) => top(one) >= 0 && top(one) < innerHeight);
    const entry = inView.find((one) => one === target) ??
      (scrollY ? inView.find((one) => top(one) > 40) : undefined);
    const anchor = (current ?? entry)?.id;
    const place = anchor
      ? `${query}#${anchor}`
      : headings.length || entries.length
      ? ""
      : location.hash;
    for (const { link, address } of languageLinks) link.href = address + place;
  };
  for (const event of ["scroll", "hashchange", "load"]) addEventListener(event, trackSection);
  trackSection();

  // From disk, browsers ignore `download` and show a notebook as JSON.
  for (const link of location.protocol === "file:" ? all('a[download][href$=".ipynb"]') : []) {
    const notice = Object.assign(document.createElement("p"), { className: "notice" });
    const { pathname } = /** @type {HTMLAnchorElement} */ (link);
    const path = decodeURIComponent(pathname).replace(/^\/(?=[A-Z]:)/i, "");
    notice.textContent = `${polycopWords.on_disk ?? ""} ${path}`;
    notice.setAttribute("role", "alert");
    link.addEventListener("click", (event) => {
      event.preventDefault();
      link.parentElement?.after(notice);
    });
  }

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
})();
