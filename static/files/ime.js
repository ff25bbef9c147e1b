// Which keys belong to an input method, such as the Esc that cancels a Hangul syllable or the Enter that completes one.
"use strict";

const ime = (() => {
  const handedOn = 50; // ms after a composition within which no finger can have pressed another key
  const stillDown = 1000; // the same, while no key has come up since
  let endedAt = -Infinity;
  let cameUp = true;

  addEventListener("compositionend", ({ timeStamp }) => ([endedAt, cameUp] = [timeStamp, false]), true);
  addEventListener("keyup", () => (cameUp = true), true);

  // Safari ends the composition first, and marks the key only by its code.
  const took = (event) => event.isComposing || event.keyCode === 229;

  return {
    took,
    // A Korean input method also hands the key that ended a composition on, as if it had been pressed again.
    used: (event) => took(event) || event.timeStamp - endedAt < (cameUp ? handedOn : stillDown),
  };
})();
