// Reading an entry, of which nothing can be trusted. Whatever has the wrong shape is a Fault.
const Fields = (() => {
  "use strict";
  const TIME = /^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

  function refuse(key, due, found) {
    const name = key.replace(/_/g, " ");
    throw new Findings.Fault(`Its ${name} should be ${due}, but is ${Findings.shown(found)}.`);
  }

  function id(data, key) {
    const value = data[key];
    return Number.isSafeInteger(value) && value >= 1 ? value : refuse(key, "a number from 1 up", value);
  }

  function text(data, key) {
    return typeof data[key] === "string" && data[key] ? data[key] : refuse(key, "text", data[key]);
  }

  function oneOf(data, key, choices) {
    return choices.includes(data[key]) ? data[key] : refuse(key, choices.join(" or "), data[key]);
  }

  function money(data, key) {
    const amount = Decimals.read(data[key]);
    return amount === null ? refuse(key, "an amount of money", data[key]) : amount;
  }

  const moneyIfAny = (data, key) => (key in data ? money(data, key) : null);

  function time({ at }) {
    const isReal = typeof at === "string" && TIME.test(at) && new Date(at).toJSON() === at;
    return isReal ? at : refuse("time", "a date and time in UTC", at);
  }

  // A Map from account to chips.
  function legs(entry) {
    const isLeg = (leg) =>
      Array.isArray(leg) && leg.length === 2 && typeof leg[0] === "string" && Number.isSafeInteger(leg[1]);
    const read = Array.isArray(entry.legs) && entry.legs.every(isLeg) && new Map(entry.legs);
    if (read && read.size === entry.legs.length) return read;
    return refuse("list of chips moved", "whole chips, with each account named once", entry.legs);
  }

  return { id, isObject, legs, money, moneyIfAny, oneOf, refuse, text, time };
})();
