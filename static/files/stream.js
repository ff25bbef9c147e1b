// The console's own stream, over the live picture. While it does not play, for whatever reason, the pictures show.
// Picture and sound are played apart, since a browser holds a picture back for as long as it buffers sound.
"use strict";

(() => {
  const Source = window.MediaSource ?? window.ManagedMediaSource;
  if (!Source?.isTypeSupported('video/mp4; codecs="avc1.640020"')) return;

  const stalledAfter = 1000; // with no new frame on screen
  const tooLate = 1500; // the network or the decoder cannot keep up, and pictures are then the fresher
  const firstRest = 500, longestRest = 60000; // between tries
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const taken = new WeakSet();

  // Safari knows only the second spelling.
  const soundType = () => ['audio/mp4; codecs="opus"', 'audio/mp4; codecs="Opus"'].find((type) => Source.isTypeSupported(type));
  // WebKit needs more seconds in hand. On Linux it also catches up after a hitch by itself, so it is given some ms to do so.
  const [cushion, hesitation] = navigator.vendor.startsWith("Apple") ? [0.15, 1000] : [0, 0];

  // How fast to play, for the seconds that are buffered ahead. A player that runs dry stutters, and sound needs more in hand.
  // A picture is hurried by making it shorter, and sound by leaving it out, since Safari stalls at each change of playbackRate.
  const paces = {
    picture: (ahead, now) => (ahead > 0.3 ? 2 : ahead > 0.06 ? 1.1 : ahead < 0.04 ? 1 : Math.min(now, 1.1)),
    sound: (ahead, now) => (ahead > 0.25 ? Infinity : ahead < 0.15 ? 1 : now),
  };

  // place makes a fragment begin at start and last for one part in pace of its time, and returns its end. Its layout is appendFragment's, in Go.
  function place(bytes, start, pace) {
    const moof = 0x6d6f6f66, startAt = 60, lengthAt = 88;
    const boxes = new DataView(bytes.buffer);
    let at = bytes.byteOffset;
    while (boxes.getUint32(at + 4) !== moof) at += boxes.getUint32(at);
    const length = Math.ceil(boxes.getUint32(at + lengthAt) / pace);
    boxes.setBigUint64(at + startAt, BigInt(start));
    boxes.setUint32(at + lengthAt, length);
    return start + length;
  }

  // play feeds one track to an element, and returns when that fails or is no longer wanted.
  function play(element, track, wanted) {
    const source = new Source();
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/stream/${track}`);
    const due = [];
    let buffer, earliest = Infinity, lateSince, pace = 1, easyAt = 0, placed = 0, position = 0, movedAt = Infinity;
    socket.binaryType = "arraybuffer";
    element.disableRemotePlayback = true; // or a ManagedMediaSource does not open
    element.src = URL.createObjectURL(source);
    element.play().catch(() => {}); // if it is refused, nothing plays, and the pictures stay

    const ahead = () => (buffer?.buffered.length ? buffer.buffered.end(buffer.buffered.length - 1) - element.currentTime : 0);

    return new Promise((done) => {
      const check = setInterval(() => {
        if (element.currentTime > position || ahead() < 0.5 && position > 0) movedAt = performance.now();
        position = element.currentTime;
        if (!wanted() || performance.now() - movedAt > stalledAfter) end(); // it stands still, though it has more to play
      }, 100);

      function end() {
        clearInterval(check);
        socket.onmessage = socket.onclose = element.onerror = source.onsourceopen = null;
        due.length = 0;
        if (buffer) buffer.onupdateend = null;
        if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
        else socket.close();
        URL.revokeObjectURL(element.src);
        element.removeAttribute("src");
        element.load();
        done();
      }

      function append() {
        try {
          while (due.length && source.readyState === "open" && !buffer?.updating) {
            const next = due.shift();
            if (typeof next !== "string") {
              pace = paces[track](ahead() - cushion, pace);
              if (pace === 1) easyAt = performance.now();
              const hurry = performance.now() - easyAt >= hesitation ? pace : 1;
              if (hurry === Infinity) continue;
              placed = place(next, placed, hurry);
              buffer.appendBuffer(next);
            } else if (buffer) buffer.changeType(next);
            else (buffer = source.addSourceBuffer(next)).onupdateend = append;
          }
        } catch {
          end();
        }
      }

      socket.onmessage = ({ data }) => {
        if (typeof data === "string") return due.push(track === "sound" ? soundType() : data);
        const now = performance.now();
        const delay = now - new DataView(data).getUint32(0);
        earliest = Math.min(earliest + 0.01, delay); // the two clocks drift
        lateSince = delay - earliest + 1000 * ahead() > tooLate ? lateSince ?? now : undefined;
        if (delay - earliest > tooLate || now - lateSince > tooLate) return end(); // a new socket begins at the present
        element.toggleAttribute("data-late", lateSince !== undefined); // an old picture must not pass for new
        due.push(new Uint8Array(data, 4));
        append();
      };
      socket.onclose = element.onerror = end;
      source.onsourceopen = append;
    });
  }

  // keepPlaying tries again for as long as it should, and ever more seldom if it keeps failing.
  async function keepPlaying(element, track, should) {
    const wanted = () => should() && "live" in document.body.dataset;
    for (let rest = firstRest; should(); ) {
      if (!wanted()) {
        await pause(100);
        continue;
      }
      const began = performance.now();
      await play(element, track, wanted);
      if (!wanted()) continue;
      rest = performance.now() - began > longestRest ? firstRest : Math.min(2 * rest, longestRest);
      await pause(rest);
    }
  }

  // The button is the page's, beside the picture, and follows the figure's data-sound.
  function switchSound(figure) {
    const playing = figure.querySelector("audio");
    figure.dataset.sound = playing ? "off" : "on";
    if (playing) return playing.remove();
    const audio = figure.appendChild(new Audio());
    keepPlaying(audio, "sound", () => audio.isConnected);
  }

  function take(figure) {
    taken.add(figure);
    const canvas = figure.querySelector("canvas");
    const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, disablePictureInPicture: true });
    video.setAttribute("aria-hidden", "true"); // the canvas under it has the label
    canvas.after(video);
    let shownAt = -Infinity, position = 0;
    video.addEventListener("emptied", () => delete figure.dataset.streaming);
    const check = setInterval(() => {
      if (!figure.isConnected) clearInterval(check);
      if (video.currentTime > position) shownAt = performance.now();
      position = video.currentTime;
      figure.toggleAttribute("data-streaming", position > 0 && !("late" in video.dataset) && performance.now() - shownAt < stalledAfter);
    }, 100);
    keepPlaying(video, "picture", () => figure.isConnected);
    if (soundType()) figure.dataset.sound = "off";
  }

  function takeAll() {
    for (const figure of document.querySelectorAll("[data-stream]")) {
      if (!taken.has(figure)) take(figure);
    }
  }

  takeAll();
  document.addEventListener("click", ({ target }) => {
    const figure = document.querySelector("[data-sound]");
    if (figure && target.closest("#sound")) switchSound(figure);
  });
  document.addEventListener("htmx:afterSwap", takeAll);
})();
