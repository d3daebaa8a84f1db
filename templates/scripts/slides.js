// A deck: one slide at a time, driven by keys, taps and swipes, and scaled to the window.
// slides-presenter.js builds on `polycopDeck`, and on the event "turn" that the document gets.
(() => {
  "use strict";

  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const slides = /** @type {HTMLElement[]} */ ([...main.querySelectorAll(".slide")]);
  const tools = /** @type {HTMLElement} */ (document.querySelector(".tools"));
  const counter = /** @type {Element} */ (document.querySelector(".count"));
  /** @type {DeckPosition} */
  let at = { index: 0, step: 0 };

  /** @param {number} index */
  const lastStep = (index) => Number(slides[index].dataset.steps ?? 0);

  // In pixels: the size at which slides are laid out.
  const WIDTH = 1280, HEIGHT = 720;
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) fit(/** @type {HTMLElement} */ (target));
  });

  /** @param {HTMLElement} stage */
  function fit(stage) {
    const scale = Math.min(stage.clientWidth / WIDTH, stage.clientHeight / HEIGHT);
    stage.style.setProperty("--scale", String(scale));
    // Sliders undo the scaling, to stay as large as a finger needs.
    stage.style.setProperty("--grow", String(Math.min(Math.max(1 / scale, 1), 2.4)));
  }

  /** The build has fitted each slide, but it cannot measure an author's own HTML or styles. */
  function shrink() {
    /** @type {HTMLElement | null} */
    const content = slides[at.index].querySelector(".content");
    if (!content || document.fonts.status !== "loaded") return;
    for (let tries = 0; tries < 20 && content.scrollHeight > content.clientHeight + 16; tries++) {
      content.style.fontSize = `${0.95 * parseFloat(getComputedStyle(content).fontSize)}px`;
    }
  }

  /** @type {Deck["reveal"]} */
  function reveal(slide, step) {
    slide.classList.add("current");
    for (const part of slide.querySelectorAll("[data-step]")) {
      const isDue = Number(part.getAttribute("data-step")) <= step;
      if (part.matches(".asks")) part.className = isDue ? "asks answered" : "asks unanswered";
      else part.classList.toggle("waiting", !isDue);
    }
  }

  /** @type {Deck["show"]} */
  function show(wanted) {
    const index = Math.min(Math.max(wanted.index, 0), slides.length - 1);
    if (index !== at.index) {
      slides[at.index].classList.remove("current");
      for (const player of slides[at.index].querySelectorAll("video, audio")) {
        /** @type {HTMLMediaElement} */ (player).pause();
      }
    }
    at = { index, step: Math.min(wanted.step, lastStep(index)) };
    reveal(slides[index], at.step);
    main.style.setProperty("--progress", `${(100 * index) / Math.max(slides.length - 1, 1)}%`);
    counter.textContent = `${index + 1} / ${slides.length}`;
    try {
      history.replaceState(at, "", `#${index + 1}`);
    } catch {
      // Safari refuses more than 100 changes in a short time, which a held key can reach.
    }
    shrink();
    document.dispatchEvent(new Event("turn"));
  }

  /** @type {Deck["next"]} */
  function next() {
    if (at.step < lastStep(at.index)) return { index: at.index, step: at.step + 1 };
    return at.index < slides.length - 1 ? { index: at.index + 1, step: 0 } : null;
  }

  // Safari has these only with a prefix before 16.4, and not at all on a phone.
  const root = document.documentElement;
  const enterFullScreen = root.requestFullscreen ?? root.webkitRequestFullscreen;
  const exitFullScreen = document.exitFullscreen ?? document.webkitExitFullscreen;
  if (!enterFullScreen) tools.querySelector('[data-does="fill"]')?.remove();

  /** @type {Deck["actions"]} */
  const actions = {
    forward: () => show(next() ?? at),
    back() {
      if (at.step) show({ index: at.index, step: at.step - 1 });
      else show({ index: at.index - 1, step: Infinity });
    },
    first: () => show({ index: 0, step: 0 }),
    last: () => show({ index: slides.length - 1, step: 0 }),
    fill() {
      const isFull = document.fullscreenElement ?? document.webkitFullscreenElement;
      if (isFull) exitFullScreen.call(document);
      else enterFullScreen?.call(root);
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
    if (target.matches("input") && /^(Arrow|Home|End)/.test(key)) return;
    if (target.closest(".all-notes") && /^Arrow(Up|Down)/.test(key)) return;
    if (target.matches("button, summary, video, audio") && key === " ") return;
    if (key === "Escape") target.blur();
    // On a keyboard with no Latin letters, use the key's position.
    const letter = /^[a-z]$/i.test(key) ? key : code.replace(/^Key/, "");
    const action = key === " " && event.shiftKey
      ? "back"
      : (KEYS[key] ?? KEYS[letter.toLowerCase()]);
    if (!action || (event.repeat && letter.length === 1)) return;
    event.preventDefault();
    actions[action]?.();
  });

  /** @type {NodeListOf<HTMLElement>} */
  const buttons = document.querySelectorAll("[data-does]");
  for (const button of buttons) {
    button.addEventListener("click", (event) => {
      actions[button.dataset.does ?? ""]?.();
      // After a click, Space must turn the page and not press this button again.
      if (event.detail) button.blur();
    });
  }

  // The class's toolbar fades, and then takes no click.
  let timer = 0, isUnderMouse = false;
  function showTools() {
    document.body.classList.remove("idle");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.toggle("idle", !isUnderMouse), 2500);
  }
  addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") return;
    isUnderMouse = tools.contains(/** @type {Node} */ (event.target));
    showTools();
  });
  root.addEventListener("pointerleave", () => {
    if (isUnderMouse) showTools();
    isUnderMouse = false;
  });
  tools.addEventListener("click", showTools);

  /** @type {PointerEvent | null} */
  let touch = null;
  /** @param {MouseEvent} event */
  const isNearTools = (event) =>
    document.body.matches(".audience") && event.clientY > tools.getBoundingClientRect().top;
  main.addEventListener("pointerdown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const onControl = target.closest("a, summary, video, audio, .explorer-controls");
    touch = event.pointerType !== "mouse" && event.isPrimary && !onControl ? event : null;
  });
  main.addEventListener("pointerup", (event) => {
    if (!touch) return;
    const dx = event.clientX - touch.clientX;
    const dy = Math.abs(event.clientY - touch.clientY);
    touch = null;
    if (Math.abs(dx) > Math.max(40, dy)) actions[dx < 0 ? "forward" : "back"]?.();
    else if (Math.hypot(dx, dy) < 12 && !isNearTools(event)) {
      actions[event.clientX < main.clientWidth / 3 ? "back" : "forward"]?.();
    }
  });
  // Any earlier, and the same tap would press the button that appears under it.
  main.addEventListener("click", (event) => isNearTools(event) && showTools());

  function showFromAddress() {
    const index = (parseInt(location.hash.slice(1), 10) || 1) - 1;
    show({ index, step: history.state?.index === index ? history.state.step : 0 });
  }
  addEventListener("hashchange", showFromAddress);
  document.fonts.addEventListener("loadingdone", shrink);
  fit(main);
  for (const stage of document.querySelectorAll(".stage")) observer.observe(stage);
  showFromAddress();
  showTools();
  globalThis.polycopDeck = { slides, actions, position: () => at, next, show, reveal };
})();
