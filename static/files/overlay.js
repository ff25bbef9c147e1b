// The overlay. It shows the last frame of a live socket, and else nothing. OBS 28 to 30 has Chromium 103, so nothing newer may be used here.
"use strict";

(() => {
  const silenceLimit = 3500; // a frame comes at least every 1.25 s
  const retryEvery = 1000;
  const longText = 100; // bytes, so that a wide script counts for more
  const stickTravel = 14, touchpad = { x: 128, y: 45, width: 64, height: 26 }, mostRoll = 15;
  const byId = (id) => document.getElementById(id);
  const keys = document.querySelectorAll("[data-key]"), touches = document.querySelectorAll(".touch");
  const ownAddress = document.currentScript.getAttribute("src");
  let shownPad, shownReflex;

  function setText(element, text = "") {
    if (element.textContent === text) return;
    element.textContent = text;
    element.classList.toggle("long", new TextEncoder().encode(text).length > longText);
  }

  function setControl(element, on, transform) {
    element.classList.toggle("on", on);
    if (transform !== undefined) element.style.transform = transform;
  }

  function setPad(pad) {
    for (const key of keys) setControl(key, pad.held?.includes(key.dataset.key) ?? false);
    for (const side of ["left", "right"]) {
      const [x, y] = pad[side].map((percent) => (percent * stickTravel) / 100);
      setControl(byId(side), x !== 0 || y !== 0, `translate(${x}px, ${y}px)`);
    }
    for (const trigger of ["l2", "r2"]) setControl(byId(trigger), pad[trigger] > 0, `scaleX(${pad[trigger] / 100})`);
    touches.forEach((finger, i) => {
      const at = pad.touches?.[i];
      setControl(finger, !!at, at && `translate(${touchpad.x + (at[0] * touchpad.width) / 100}px, ${touchpad.y + (at[1] * touchpad.height) / 100}px)`);
    });
    const roll = Math.max(-mostRoll, Math.min(mostRoll, pad.roll / 2));
    byId("body").style.transform = `rotate(${roll}deg) scale(${1 - Math.abs(roll) / 70}) scaleY(${1 - Math.abs(pad.pitch) / 300})`;
  }

  function drawPad({ pad, passed }) {
    byId("pad").hidden = !pad;
    const text = JSON.stringify(pad);
    if (!pad || (!passed && text === shownPad)) return;
    if (passed) {
      setPad(passed);
      byId("pad").getBoundingClientRect(); // the style must take hold, for a tap that is over already to fade from it
      if (passed.shake) byId("pad").animate({ transform: ["none", "translateX(-3%)", "translateX(3%)", "none"] }, { duration: 130, iterations: 3 });
    }
    setPad(pad);
    shownPad = text;
  }

  function drawLines(lines = []) {
    const list = byId("lines");
    for (const old of [...list.children]) {
      if (!lines.some((line) => line.key === old.dataset.line)) old.remove();
    }
    lines.forEach((line, i) => {
      if (list.children[i]?.dataset.line !== line.key) {
        const fresh = byId("line").content.firstElementChild.cloneNode(true);
        fresh.dataset.line = line.key;
        fresh.classList.add(line.kind);
        list.insertBefore(fresh, list.children[i] ?? null);
      }
      setText(list.children[i].querySelector("b"), line.who);
      setText(list.children[i].querySelector("span"), line.text);
    });
  }

  function drawReflex(reflex) {
    byId("reflex").classList.toggle("on", !!reflex);
    setText(byId("cue"), reflex?.cue);
    setText(byId("fired"), reflex && `#${reflex.count}`);
    if (reflex && reflex.count !== shownReflex) {
      byId("reflex").firstElementChild.animate({ transform: ["scale(1.7)", "none"] }, { duration: 250, easing: "ease-out" });
    }
    shownReflex = reflex?.count;
  }

  function draw(frame) {
    for (const part of ["title", "goal", "doing", "thinking", "pause"]) setText(byId(part), frame[part]);
    setText(byId("holder"), frame.holder?.name);
    byId("game").hidden = !frame.title && !frame.goal;
    byId("status").hidden = !frame.holder && !frame.thinking;
    byId("player").hidden = byId("status").hidden && !frame.pad;
    byId("player").dataset.holder = frame.holder?.kind ?? "";
    drawLines(frame.lines);
    drawReflex(frame.reflex);
    drawPad(frame);
  }

  // listen draws frames until the socket closes or falls silent.
  function listen() {
    return new Promise((lost) => {
      const socket = new WebSocket(`${location.origin.replace("http", "ws")}/overlay/frames${location.search}`);
      let last, watchdog = setTimeout(end, silenceLimit);
      function end() {
        clearTimeout(watchdog);
        socket.onmessage = socket.onclose = null;
        socket.close();
        lost();
      }
      socket.onclose = end;
      socket.onmessage = ({ data }) => {
        clearTimeout(watchdog);
        watchdog = setTimeout(end, silenceLimit);
        const frame = JSON.parse(data);
        if (data !== last || frame.passed) draw(frame);
        last = data;
      };
    });
  }

  // A socket does not say why it was refused, so the page's own address is asked.
  async function awaitOriel() {
    for (;;) {
      await new Promise((done) => setTimeout(done, retryEvery));
      try {
        const answer = await fetch(location.href, { signal: AbortSignal.timeout(silenceLimit) });
        if (answer.status === 401) return "revoked";
        if (answer.ok) return (await answer.text()).includes(ownAddress) ? "back" : "upgraded";
      } catch {
        // Oriel is still down.
      }
    }
  }

  (async () => {
    let oriel;
    do {
      await listen();
      draw({});
      oriel = await awaitOriel();
    } while (oriel === "back");
    if (oriel === "upgraded") location.reload();
  })();
})();
