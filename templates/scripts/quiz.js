// Self-check quizzes.
(() => {
  /**
   * Every number that the text may mean. A comma is a decimal mark in any language, and in English
   * it may also group thousands.
   * @param {string} typed
   * @returns {number[]}
   */
  const possibleValues = (typed) => {
    // The question may ask for a probability or for a percentage.
    const percentage = typed.match(/^([^%]*)%\s*$/);
    if (percentage) {
      return possibleValues(percentage[1]).flatMap((number) => [number, number / 100]);
    }
    const text = typed
      .replace(/[⁻⁰¹²³⁴-⁹]+/, (power) => "^" + power.normalize("NFKC"))
      .replace(/[\s']/g, "")
      .replace(/[−–]/g, "-")
      .replace(/[x×*·]10(\^|\*\*)/i, "e");
    const forms = [text.replace(",", ".")];
    if (polycopWords.decimal === "." && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) {
      forms.push(text.replaceAll(",", ""));
    }
    /** @param {string} part */
    const isNumber = (part) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(part);
    return forms
      .map((form) => form.split("/"))
      .filter((parts) => parts.length <= 2 && parts.every(isNumber))
      .map(([numerator, denominator = "1"]) => Number(numerator) / Number(denominator));
  };

  const UNIT = /^(?<number>.*\d)\s*(?<unit>[\p{L}\p{Sc}°][\p{L}\p{Sc}°²³/.\s]*)$/u;

  /**
   * Whether the question speaks of this unit, as "grams" does of "g". Another unit may change the
   * number's meaning.
   * @param {Element} quiz
   * @param {string} unit
   */
  const isAskedIn = (quiz, unit) => {
    /** @param {string} text */
    const words = (text) => text.toLowerCase().match(/\p{L}+|[\p{Sc}°]/gu) ?? [];
    const question = [...quiz.querySelectorAll("fieldset > :not(legend, .entry, .explanation)")];
    const asked = question.flatMap((part) => words(part.textContent));
    return words(unit).every((word) => asked.some((one) => one.startsWith(word)));
  };

  /** @param {Element} quiz */
  const grade = (quiz) => {
    /** @type {HTMLInputElement | null} */
    const field = quiz.querySelector("input[data-value]");
    if (field) {
      const [value, tolerance] = [Number(field.dataset.value), Number(field.dataset.tolerance)];
      const { number = field.value, unit = "" } = field.value.match(UNIT)?.groups ?? {};
      const typed = possibleValues(number);
      if (!typed.length) return "not_number";
      if (!isAskedIn(quiz, unit)) return "no_unit";
      // Binary fractions must not push an answer on the edge outside it.
      const margin = tolerance + 4 * Number.EPSILON * Math.max(Math.abs(value), tolerance);
      return typed.some((one) => Math.abs(one - value) <= margin) ? "right" : "wrong";
    }
    if (!quiz.querySelector(":checked")) return "empty";
    if (quiz.querySelector(".choice:not(.correct) :checked")) return "wrong";
    return quiz.querySelector(".choice.correct input:not(:checked)") ? "missing" : "right";
  };

  for (const quiz of document.querySelectorAll("form.quiz")) {
    /** @param {string | null} outcome */
    const show = (outcome) => {
      quiz.classList.toggle("right", outcome === "right");
      quiz.classList.toggle("wrong", outcome === "wrong" || outcome === "missing");
      const status = /** @type {Element} */ (quiz.querySelector("[role=status]"));
      // A course's own base.html may list fewer words.
      status.textContent = outcome && (polycopWords[`quiz_${outcome}`] ?? polycopWords.quiz_wrong);
    };
    quiz.addEventListener("submit", (event) => {
      event.preventDefault();
      show(grade(quiz));
    });
    quiz.addEventListener("input", () => show(null));
  }
})();
