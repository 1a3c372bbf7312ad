// Makes it plain whose turn it is: a countdown, a buzz, a chime, and the dice in view.
"use strict";

(() => {
  if (!swapper) return;
  const CALL = "▶ Your turn · ";
  const myTurns = () => [...document.querySelectorAll("[data-turn]")].map((each) => each.dataset.turn).filter(Boolean);
  const isMuted = () => localStorage.getItem("muted") === "yes";
  const stage = () => document.querySelector("[data-stage]")?.dataset.stage;
  let lastTurns = myTurns();
  let lastStage = stage();
  let audio;

  function chime() {
    [660, 880].forEach((pitch, index) => {
      const at = audio.currentTime + index * 0.14;
      const tone = new OscillatorNode(audio, { frequency: pitch });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.3, at);
      volume.gain.exponentialRampToValueAtTime(0.001, at + 0.35);
      tone.connect(volume).connect(audio.destination);
      tone.start(at);
      tone.stop(at + 0.35);
    });
  }

  function showMute() {
    const button = document.querySelector("[data-mute]");
    if (button) Object.assign(button, { hidden: false, textContent: isMuted() ? "Unmute" : "Mute" });
  }

  function countDown() {
    document.querySelectorAll("[data-seconds]").forEach(showTimeLeft);
  }

  function showTimeLeft(timer) {
    // The server gives seconds rather than a time, as a phone's clock may be wrong.
    timer.endsAt ??= Date.now() + timer.dataset.seconds * 1000;
    const left = Math.max(0, Math.ceil((timer.endsAt - Date.now()) / 1000));
    timer.textContent = `${left} s`;
    timer.classList.toggle("urgent", left <= 10);
  }

  document.addEventListener("swapped", () => {
    const turnBegins = myTurns().some((turn) => !lastTurns.includes(turn));
    document.title = (myTurns().length ? CALL : "") + document.title.replace(CALL, "");
    if (stage() && (turnBegins || stage() !== lastStage) && scrollY) {
      scrollTo(0, 0);
      taps.startAfresh();
    }
    if (turnBegins) {
      navigator.vibrate?.([150, 80, 150]);
      if (!isMuted() && window.AudioContext) {
        audio ??= new AudioContext();
        if (audio.state === "running") chime();
      }
    }
    lastTurns = myTurns();
    lastStage = stage();
    showMute();
    countDown();
  });

  document.addEventListener("click", ({ target }) => {
    // Phones allow sound only once the page has been touched.
    if (window.AudioContext) (audio ??= new AudioContext()).resume();
    if (target.matches("[data-mute]")) localStorage.setItem("muted", isMuted() ? "no" : "yes");
    showMute();
  });

  showMute();
  countDown();
  setInterval(countDown, 500);
})();
