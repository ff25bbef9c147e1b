// One takeover: sends the controls' state over a WebSocket, dated by Oriel's clock, so that a late one is known for it.
"use strict";

(() => {
  const pollEvery = 4; // gamepads raise no events
  const analogGap = 8; // between two states that differ only in sticks and triggers
  const beatEvery = 100; // Oriel lets go after 500 ms without a state
  const silenceLimit = 1000;
  const goneAfter = 10000;
  const clockSamples = 20;

  const status = document.getElementById("drive-state");
  const whyNoSocket = navigator.vendor.startsWith("Apple") && "ownCertificate" in status.dataset
    ? "Take over needs Oriel's certificate on this device; accepting the warning is not enough. Install it from Oriel's Settings › Phone, " +
      "then turn it on in the device's Settings, under General › About › Certificate Trust Settings."
    : "The page could not open a WebSocket to Oriel. If there is a proxy, it must pass one on.";
  let socket, polling, pulse;
  let offsets = []; // Oriel's clock less this page's. Each is short by its time on the way, so the largest is truest.
  let heardAt = 0;
  let sent = { at: 0 };
  let away = !document.hasFocus();

  function write(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  function send(at) {
    const step = controls.state();
    const now = performance.now();
    const next = { at: now, text: JSON.stringify(step), inUse: JSON.stringify([step.buttons, Object.keys(step)]) };
    const gap = next.inUse !== sent.inUse ? 0 : next.text !== sent.text ? analogGap : beatEvery;
    if (now - sent.at < gap) return;
    if (pulse && socket?.readyState === WebSocket.OPEN) {
      socket.send(`{"at_ms":${Math.max(Math.floor(at + Math.max(...offsets)), 0)},"pad":${next.text}}`);
    }
    if (next.text !== sent.text) controls.draw(step);
    sent = next;
  }

  function show() {
    const unheard = performance.now() - heardAt > silenceLimit;
    controls.setActive(Boolean(pulse) && !away && !unheard);
    document.body.classList.toggle("driving", Boolean(socket));
    status.classList.toggle("yours", Boolean(pulse) && !away && !unheard && !pulse.waiting);
    if (!socket) return;
    if (!pulse) write(status, "Taking over…");
    else if (away) write(status, "Let go while this window is behind another. Click here to go on.");
    else if (unheard || (pulse.waiting && pulse.lapses)) write(status, "Let go: the connection is too slow just now.");
    else write(status, "You have the controller.");
  }

  function end(why) {
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    controls.letGo();
    socket.close();
    socket = pulse = null;
    clearInterval(polling);
    show();
    write(status, `${why} Nothing is held. Take over gives you the controller again.`);
  }

  function hear({ data }) {
    const news = JSON.parse(data);
    if (news.farewell) return end(news.farewell);
    heardAt = performance.now();
    offsets = [...offsets.slice(-clockSamples), news.clock_ms - heardAt];
    const lapsed = news.lapses !== pulse?.lapses;
    pulse = news;
    if (lapsed) {
      sent = { at: 0 };
      controls.letGo();
    }
    write(document.getElementById("shown"), news.shown_ms ? `${(news.shown_ms / 1000).toFixed(1)} s played` : "Nothing played yet");
    show();
  }

  function poll() {
    controls.readGamepads();
    send(performance.now());
    if (performance.now() - heardAt > goneAfter) end("Oriel fell silent.");
    else if (performance.now() - heardAt > silenceLimit) show();
  }

  function begin() {
    notices.clear(); // the state line says it, and on a phone the notice would cover controls
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/takeover/socket`);
    socket.onmessage = hear;
    socket.onclose = () => end(pulse ? "The connection to Oriel was lost." : whyNoSocket);
    heardAt = performance.now();
    polling = setInterval(poll, pollEvery);
    show();
  }

  for (const name of ["blur", "focus", "pointerdown", "keydown"]) {
    addEventListener(name, (event) => {
      if (name === "blur" && event.target !== window) return;
      away = name === "blur";
      show();
    }, true);
  }
  addEventListener("pagehide", () => end("The page was left."));
  document.addEventListener("visibilitychange", () => document.hidden && end("The page was hidden."));
  document.addEventListener("submit", ({ target }) => {
    if (target.matches("[data-stop], .hand-back")) controls.letGo();
  });
  // Otherwise Space and Enter would press the button again, or type. A field in which he has gone on typing keeps the keys.
  document.addEventListener("oriel:done", ({ detail: { form } }) => {
    const focused = document.activeElement;
    const typing = controls.isField(focused) && (focused.form !== form || drafts.edited.has(focused));
    if (socket && !typing) focused.blur();
  });

  const showGamepad = () => write(document.getElementById("gamepad-state"), controls.gamepadNews());
  for (const name of ["gamepadconnected", "gamepaddisconnected"]) addEventListener(name, showGamepad);
  showGamepad();
  controls.onChange(send);

  // Only the press itself begins a takeover: not a reload, a link or Back.
  if (sessionStorage.getItem("led-by") === "/takeover" && !document.hidden) begin();
  sessionStorage.removeItem("led-by");
})();
