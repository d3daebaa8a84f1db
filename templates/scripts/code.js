// Exercises whose code is edited, run and checked in the page. Python loads on the first run.
(() => {
  /** @type {Worker | undefined} */
  let worker;
  /** Ends the run that is under way. A page has one worker, and so one run at a time. */
  let stopRun = () => {};

  /**
   * @param {Exercise} exercise
   * @param {Pick<RunRequest, "before" | "checks" | "code">} request
   * @param {(message: WorkerMessage | { kind: "stopped" }) => void} receive
   */
  const run = (exercise, request, receive) => {
    stopRun();
    /** @type {typeof receive} */
    const handle = (message) => {
      if (message.kind === "failure" || message.kind === "stopped") {
        if (worker) worker.onmessage = null;
        worker?.terminate();
        worker = undefined;
      }
      if (!worker || message.kind === "outcome") stopRun = () => {};
      receive(message);
    };
    stopRun = () => handle({ kind: "stopped" });
    /** @param {string} address */
    const absolute = (address) => new URL(address, location.href).href;
    worker ??= new Worker(exercise.worker, { type: "module" });
    worker.onmessage = ({ data }) => handle(data);
    // A script that could not be fetched gives an event with no message.
    worker.onerror = ({ message }) =>
      handle({ kind: "failure", failure: /Syntax/.test(message) ? "old_browser" : "offline" });
    const files = Object.entries(exercise.files).map(([name, file]) => [name, absolute(file)]);
    const python = absolute(exercise.python);
    worker.postMessage({ ...request, python, files: Object.fromEntries(files) });
  };

  /** @type {(name: string, className: string, ...content: (string | Node)[]) => HTMLElement} */
  const make = (name, className, ...content) => {
    const element = Object.assign(document.createElement(name), { className });
    element.append(...content);
    return element;
  };

  /**
   * What a run that has ended says to the student.
   * @type {(outcome: RunOutcome, code: string, words: Exercise["words"]) => HTMLElement[]}
   */
  const report = ({ gaps, checks, error }, code, words) => {
    const lines = code.split("\n");
    /** @param {number} number */
    const quote = (number) => {
      const label = words.line.replace("{number}", String(number));
      return make("p", "line", label, " ", make("code", "", lines[number - 1]?.trim() ?? ""));
    };
    const parts = [];
    if (checks) {
      const score = words.score
        .replace("{passed}", String(checks.passed))
        .replace("{count}", String(checks.count));
      parts.push(make("p", checks.passed === checks.count ? "passed" : "failed", score));
    }
    // While the first check waits for a gap, its message would only mislead.
    if (checks?.message && (checks.passed || !gaps.length)) {
      parts.push(make("p", "", checks.message));
    }
    if (error) {
      const text = error.text === "EOFError: input()" ? words.no_input : error.text;
      parts.push(...error.lines.map(quote), make("p", "error", make("samp", "", text)));
    } else if (gaps.length) {
      parts.push(make("p", "", words.gaps), ...gaps.map(quote));
    }
    return parts.length ? parts : [make("p", "quiet", words.done)];
  };

  /** @param {HTMLElement} box */
  const setUp = (box) => {
    /** @type {Exercise} */
    const exercise = JSON.parse(box.dataset.exercise ?? "");
    const { words, shape } = exercise;
    /** @param {string} selector */
    const part = (selector) => /** @type {HTMLElement} */ (box.querySelector(selector));
    const [output, result, note] = [".output", ".editor-result", ".editor-note"].map(part);
    const [runButton, stopButton, resetButton] = ["run", "stop", "reset"]
      .map((name) => part(`[name=${name}]`));
    /** @param {string} [reason] */
    const offerNotebook = (reason) => {
      note.hidden = !reason;
      part(".editor-note span").textContent = reason ?? "";
    };
    if (location.protocol === "file:") return offerNotebook(words.on_disk);

    const starter = (part("pre > code").textContent ?? "").trimEnd();
    const { element, field, draw } = polycopEditor(words);
    box.firstElementChild?.replaceWith(element);
    part(".editor-controls").hidden = false;

    const name = `code ${exercise.key}`;
    let begunOn = shape;
    const restore = () => {
      const saved = polycopSaved.get(name);
      field.value = saved?.code ?? starter;
      begunOn = saved?.shape ?? shape;
      resetButton.hidden = !saved;
      result.replaceChildren(...begunOn === shape ? [] : [make("p", "quiet", words.changed)]);
      draw();
    };
    restore();
    // Another tab must not be left with old code, to save over the new.
    addEventListener("storage", () => {
      if ((polycopSaved.get(name)?.code ?? starter) !== field.value) restore();
    });
    field.addEventListener("input", () => {
      resetButton.hidden = field.value === starter;
      polycopSaved.set(
        name,
        resetButton.hidden ? undefined : { code: field.value, shape: begunOn },
      );
      result.classList.add("outdated");
    });
    resetButton.addEventListener("click", () => {
      if (!confirm(words.reset_question)) return;
      if (!stopButton.hidden) stopRun();
      polycopSaved.set(name);
      runButton.focus();
      restore();
      output.hidden = note.hidden = true;
    });

    let isLoading = false;
    /** @param {string} checks */
    const start = (checks) => {
      // An impatient second tap must not start the download again.
      if (isLoading) return;
      stopRun();
      const code = field.value;
      const fields = [...box.parentElement?.querySelectorAll("textarea") ?? []];
      /** @type {Exercise["before"]} */
      const earlier = fields.slice(0, fields.indexOf(field)).map((one) => [one.value, true]);
      /** @param {HTMLElement[]} parts */
      const end = (...parts) => {
        if (document.activeElement === stopButton) runButton.focus();
        stopButton.hidden = true;
        result.replaceChildren(...parts);
        result.classList.toggle("outdated", field.value !== code);
      };
      const printed = part(".output samp");
      printed.replaceChildren();
      output.hidden = note.hidden = true;
      stopButton.hidden = false;
      result.classList.remove("outdated");
      draw();
      isLoading = true;
      run(exercise, { before: [...exercise.before, ...earlier], code, checks }, (message) => {
        isLoading = message.kind === "loading";
        switch (message.kind) {
          case "output":
            output.hidden = false;
            printed.append(message.text, message.isCut ? make("em", "", `\n${words.cut}`) : "");
            return;
          case "outcome": {
            const { error } = message.outcome;
            if (field.value === code) draw(error?.lines.slice(-1));
            if (error?.lacksLibrary) offerNotebook(words.missing_library);
            return end(...report(message.outcome, code, words));
          }
          case "failure":
            offerNotebook(" ");
            return end(make("p", "failed", words[message.failure]));
          case "stopped":
            return end(make("p", "quiet", words.stopped));
          default:
            result.replaceChildren(make("p", "quiet", words[message.kind]));
        }
      });
    };
    runButton.addEventListener("click", () => start(""));
    box.querySelector("[name=check]")?.addEventListener("click", () => start(exercise.checks));
    stopButton.addEventListener("click", () => stopRun());
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      start(exercise.checks);
    });
  };
  for (const box of document.querySelectorAll("div.editor[data-exercise]")) {
    setUp(/** @type {HTMLElement} */ (box));
  }
})();
