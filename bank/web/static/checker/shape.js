"use strict";

// Descriptions of what JSON must look like. Each is a function of a value, which gives nothing if
// the value fits, or else {place, cause}.
const Shape = (() => {
  const test = (wanted, fits) => (value) =>
    fits(value) ? null : { place: "", cause: value === undefined ? "It is missing." : `It must be ${wanted}.` };
  const within = (step, misfit) => ({ place: step + misfit.place, cause: misfit.cause });

  const whole = (least = -Number.MAX_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) =>
    test(
      most < Number.MAX_SAFE_INTEGER ? `a whole number from ${least} to ${most}` : "a whole number",
      (value) => Number.isInteger(value) && value >= least && value <= most
    );
  const flag = test("true or false", (value) => typeof value === "boolean");
  const text = (pattern, wanted) => test(wanted, (value) => typeof value === "string" && pattern.test(value));
  const oneOf = (...choices) => test(`one of: ${choices.join(", ")}`, (value) => choices.includes(value));
  const anObject = test("an object", (value) => typeof value === "object" && value && !Array.isArray(value));
  const optional = (shape) => (value) => (value === undefined ? null : shape(value));
  const orNull = (shape) => (value) => (value === null ? null : shape(value));

  function list(shape, longest = Infinity) {
    const wanted = longest < Infinity ? `a list of at most ${longest}` : "a list";
    const aList = test(wanted, (value) => Array.isArray(value) && value.length <= longest);
    return (value) => {
      let misfit = aList(value);
      if (misfit) return misfit;
      for (let index = 0; index < value.length; index++) {
        if ((misfit = shape(value[index]))) return within(`[${index}]`, misfit);
      }
      return null;
    };
  }

  const unknown = () => ({ place: "", cause: "This checker does not know that key. It may need a newer one." });

  // An object with these fields. `other` is given the value and key of any further field.
  function object(fields, other = unknown) {
    const keys = Object.keys(fields), shapes = Object.values(fields);
    return (value) => {
      let misfit = anObject(value), known = 0;
      if (misfit) return misfit;
      for (let index = 0; index < keys.length; index++) {
        const field = value[keys[index]];
        if ((misfit = shapes[index](field))) return within(`.${keys[index]}`, misfit);
        if (field !== undefined) known++;
      }
      const found = Object.keys(value);
      if (found.length === known) return null;
      for (const key of found) {
        if (!keys.includes(key) && (misfit = other(value[key], key))) return within(`.${key.slice(0, 40)}`, misfit);
      }
      return null;
    };
  }

  function refusal(what, place, cause) {
    return new Unreadable(`${what} cannot be read at ${place || "the top level"}. ${cause}`);
  }

  function demand(shape, value, what) {
    const misfit = shape(value);
    if (misfit) throw refusal(what, misfit.place.replace(/^\./, ""), misfit.cause);
  }

  return { whole, flag, text, oneOf, anObject, optional, orNull, list, object, refusal, demand };
})();
