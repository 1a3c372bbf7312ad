// Gives each new thing on the felt its sound, and a big win its shower of chips.
// The server marks them: data-sound says what to play, and data-cue tells a new one from a redrawn one.
"use strict";

(() => {
  const CHIPS = 40;
  const marked = () => [...document.querySelectorAll("[data-sound]")];
  const cueOf = ({ dataset }) => `${dataset.sound} ${dataset.cue}`;
  const between = (least, most) => least + Math.random() * (most - least);
  let heard = new Set(marked().map(cueOf));

  function shower() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const sky = Object.assign(document.createElement("div"), { className: "shower" });
    document.body.append(sky);
    for (let made = 0; made < CHIPS; made++) {
      const x = between(0, 95);
      const path = [`translate(${x}vw, -10vh) rotate(0deg)`, `translate(${x + between(-15, 15)}vw, 110vh) rotate(${between(-600, 600)}deg)`];
      const timing = { duration: between(1300, 2300), delay: between(0, 1300), easing: "ease-in", fill: "both" };
      sky.appendChild(Object.assign(document.createElement("i"), { className: "chip" })).animate({ transform: path }, timing);
    }
    setTimeout(() => sky.remove(), 3700);
  }

  function mark(element) {
    const { sound } = element.dataset;
    element.classList.add("just-now");
    // The style sheet keeps the time, so that a sound never gives away what is still hidden.
    setTimeout(() => {
      if (document.hidden || !heard.has(cueOf(element))) return;
      sounds.play(sound);
      if (sound === "cheer" || sound === "fanfare") navigator.vibrate?.([40, 40, 40, 40, 120]);
      if (sound === "fanfare") shower();
    }, parseFloat(getComputedStyle(element).animationDelay) * 1000);
  }

  document.addEventListener("swapped", () => {
    marked().filter((element) => !heard.has(cueOf(element))).forEach(mark);
    heard = new Set(marked().map(cueOf));
  });
})();
