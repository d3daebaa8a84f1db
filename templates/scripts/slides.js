// A deck: one slide at a time, driven by keys, taps and swipes, and scaled to the window.
(() => {
  "use strict";

  const slides = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".slide")]);
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const counter = /** @type {Element} */ (document.querySelector(".count"));
  const notesButton = document.querySelector('[data-does="notes"]');
  let index = 0;

  function resize() {
    const height = main.clientHeight * (document.body.classList.contains("noting") ? 0.64 : 1);
    const { offsetWidth, offsetHeight } = slides[index];
    main.style.setProperty("--room", `${height}px`);
    const scale = Math.min(main.clientWidth / offsetWidth, height / offsetHeight);
    main.style.setProperty("--scale", String(scale));
  }

  /** The build has fitted each slide, but it cannot measure an author's own HTML or styles. */
  function shrink() {
    /** @type {HTMLElement | null} */
    const content = slides[index].querySelector(".content");
    if (!content || document.fonts.status !== "loaded") return;
    for (let tries = 0; tries < 20 && content.scrollHeight > content.clientHeight + 16; tries++) {
      content.style.fontSize = `${0.95 * parseFloat(getComputedStyle(content).fontSize)}px`;
    }
  }

  /** @param {number} wanted */
  function show(wanted, answered = false) {
    slides[index].classList.remove("current");
    index = Math.min(Math.max(wanted, 0), slides.length - 1);
    slides[index].classList.add("current");
    slides[index].classList.toggle("answered", answered);
    main.style.setProperty("--progress", `${(100 * index) / Math.max(slides.length - 1, 1)}%`);
    counter.textContent = `${index + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${index + 1}`);
    shrink();
  }

  /**
   * By the names that the buttons of slides.html give in `data-does`.
   * @type {Record<string, () => void>}
   */
  const actions = {
    forward() {
      if (slides[index].matches(".asks:not(.answered)")) show(index, true);
      else if (index < slides.length - 1) show(index + 1);
    },
    back() {
      if (slides[index].matches(".asks.answered")) show(index);
      else show(index - 1, true);
    },
    first: () => show(0),
    last: () => show(slides.length - 1),
    fill() {
      if (document.fullscreenElement) document.exitFullscreen();
      else document.documentElement.requestFullscreen?.();
    },
    notes() {
      notesButton?.setAttribute("aria-pressed", String(document.body.classList.toggle("noting")));
      resize();
    },
  };

  /** @type {Record<string, string | undefined>} */
  const KEYS = {
    ArrowRight: "forward",
    ArrowDown: "forward",
    PageDown: "forward",
    " ": "forward",
    ArrowLeft: "back",
    ArrowUp: "back",
    PageUp: "back",
    Home: "first",
    End: "last",
    f: "fill",
    n: "notes",
  };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, code } = event;
    const target = /** @type {HTMLElement} */ (event.target);
    // A slider keeps its arrows. Space and the page keys, which clickers send, still turn the page.
    if (target.matches("input, .notes") && /^(Arrow|Home|End)/.test(key)) return;
    if (target.matches("button") && key === " ") return;
    if (key === "Escape") target.blur();
    // On a keyboard with no Latin letters, use the key's position.
    const letter = /^[a-z]$/i.test(key) ? key : code.replace(/^Key/, "");
    const action = key === " " && event.shiftKey
      ? "back"
      : (KEYS[key] ?? KEYS[letter.toLowerCase()]);
    if (!action) return;
    event.preventDefault();
    actions[action]();
  });

  /** @type {NodeListOf<HTMLElement>} */
  const buttons = document.querySelectorAll("[data-does]");
  for (const button of buttons) {
    button.addEventListener("click", (event) => {
      actions[button.dataset.does ?? ""]();
      // After a click, Space must turn the page and not press this button again.
      if (event.detail) button.blur();
    });
  }

  /** @type {PointerEvent | null} */
  let touch = null;
  main.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const onControl = target.closest("a, .explorer-controls, .notes");
    touch = event.pointerType !== "mouse" && event.isPrimary && !onControl ? event : null;
  });
  main.addEventListener("pointerup", (event) => {
    if (!touch) return;
    const dx = event.clientX - touch.clientX;
    const dy = Math.abs(event.clientY - touch.clientY);
    touch = null;
    if (Math.abs(dx) > Math.max(40, dy)) actions[dx < 0 ? "forward" : "back"]();
    else if (Math.hypot(dx, dy) < 12) {
      actions[event.clientX < innerWidth / 3 ? "back" : "forward"]();
    }
  });

  let timer = 0;
  function showTools() {
    document.body.classList.remove("idle");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.add("idle"), 2500);
  }

  const showFromHash = () => show((parseInt(location.hash.slice(1), 10) || 1) - 1);
  addEventListener("hashchange", showFromHash);
  addEventListener("resize", resize);
  addEventListener("pointermove", showTools);
  addEventListener("pointerdown", showTools);
  document.fonts.addEventListener("loadingdone", shrink);
  showFromHash();
  resize();
  showTools();
})();
