// The event stream. htmx is handed one source that never fails; behind it, this
// connects, notices silence, connects again, and rests while the tab is hidden.
"use strict";

(() => {
  const silenceLimit = 4000; // the server beats every second
  const connectLimit = 12000; // a slow network gets longer to connect
  const retryAfter = 1500;
  const leastListPace = 250; // between two fetches of a list, however fast the log grows

  const unheard = "Nothing is coming from Oriel, so this page may be out of date. Trying again…";
  const banner = document.getElementById("not-live");
  const resume = banner.querySelector("button");
  const relay = new EventTarget();
  const names = new Set();
  const due = new Map(); // the newest event of each name that is not drawn yet
  let address, source, watchdog, retry, leaving, pacing, heldBack;
  let listPace = leastListPace;

  function showLive() {
    banner.hidden = true;
    document.body.classList.remove("stale");
    document.body.dataset.live = "";
  }

  function showNotLive(why, resumable = false) {
    const text = banner.querySelector("#not-live-why");
    if (text.textContent !== why) text.textContent = why; // or a screen reader says it at every try
    resume.hidden = !resumable;
    banner.hidden = false;
    document.body.classList.add("stale");
  }

  function disconnect() {
    source?.close();
    source = null;
    clearTimeout(watchdog);
    clearTimeout(retry);
    delete document.body.dataset.live;
  }

  function connect() {
    disconnect();
    if (document.hidden || !address) return;
    source = new EventSource(address);
    for (const name of names) source.addEventListener(name, forward);
    source.addEventListener("beat", () => {
      showLive();
      watch();
      document.dispatchEvent(new Event("oriel:beat"));
    });
    source.addEventListener("bye", farewell);
    source.addEventListener("error", () => {
      if (source.readyState === EventSource.CLOSED) checkSignIn(); // it was answered, but not with a stream
      lost();
    });
    watchdog = setTimeout(() => {
      showNotLive(unheard);
      watchdog = setTimeout(lost, connectLimit - silenceLimit);
    }, silenceLimit);
  }

  function watch() {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, silenceLimit);
  }

  function lost() {
    disconnect();
    showNotLive(unheard);
    retry = setTimeout(connect, retryAfter);
  }

  function farewell(event) {
    disconnect();
    if (event.data === "crowded") showNotLive("Newer tabs of Oriel took this one's place. Its stops still work.", true);
    else if (leaving) watch(); // going elsewhere now would cancel the form's own answer
    else drafts.signedOut();
  }

  async function checkSignIn() {
    const response = await fetch(address, { method: "HEAD" }).catch(() => null);
    if (response?.status === 401 && !leaving) drafts.signedOut();
  }

  function forward(event) {
    if (event.type === "logged") {
      if (pacing) {
        heldBack = event;
        return;
      }
      heldBack = null;
      pacing = setTimeout(() => {
        pacing = null;
        if (heldBack) forward(heldBack);
      }, listPace);
    }
    due.set(event.type, event.data);
    aim.whenCalm(redraw);
  }

  function redraw() {
    for (const [name, data] of due) relay.dispatchEvent(new MessageEvent(name, { data }));
    due.clear();
  }

  htmx.createEventSource = (url) => {
    address = url;
    connect();
    return {
      addEventListener(name, listener) {
        names.add(name);
        source?.addEventListener(name, forward);
        relay.addEventListener(name, listener);
      },
      removeEventListener: (name, listener) => relay.removeEventListener(name, listener),
      close: disconnect,
    };
  };

  // A costly search must not keep the server busy all through a session.
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb !== "get") return;
    const began = performance.now();
    detail.xhr.addEventListener("load", () => {
      listPace = Math.min(Math.max(10 * (performance.now() - began), leastListPace), 5000);
    });
  });

  // A list that was asked for before a press, or by it, waits as the events do.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr?.status === 401 && !leaving) drafts.signedOut();
    if (!detail.shouldSwap || detail.requestConfig?.verb !== "get" || aim.isCalm()) return;
    detail.shouldSwap = false;
    aim.whenCalm(() => htmx.trigger(detail.target, "refetch"));
  });

  resume.addEventListener("click", connect);
  document.addEventListener("visibilitychange", connect);
  document.addEventListener("submit", (event) => {
    leaving = event.target.matches("[data-leaves]");
  });
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => {
    leaving = false;
    if (event.persisted) connect();
  });
})();
