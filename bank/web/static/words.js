// What scripts say, in the page's language. An English page has no catalogue.
"use strict";

const { _, ngettext, figure } = (() => {
  const { messages = {}, plural } = typeof CATALOGUE === "undefined" ? {} : CATALOGUE;
  // As on the pages, a point never parts the thousands.
  const figures = new Intl.NumberFormat(document.documentElement.lang, { useGrouping: true });
  const say = (value) => !["number", "bigint"].includes(typeof value) ? value : figures.formatToParts(value)
    .map((part) => (part.type === "group" && part.value === "." ? "\u202f" : part.value)).join("");
  const fill = (message, values) => message.replace(/%\((\w+)\)s|%%/g, (all, name) => (name ? say(values[name]) : "%"));
  return {
    figure: say,
    _: (message, values) => fill(messages[message] || message, values),
    ngettext: (one, several, num, values) =>
      fill(messages[one]?.[plural(Math.abs(num))] || (Math.abs(num) === 1 ? one : several), { num, ...values }),
  };
})();
