package e2e

import (
	"testing"

	"oriel/app/internal/rig"
	"oriel/hands/remoteplay/standin/netns"
)

const playerScript = `
await until("the stream plays", () => document.querySelector("[data-streaming]"));
const figure = document.querySelector("[data-streaming]"), video = figure.querySelector("video");
const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const mark = () => (canvas.drawImage(video, 8, 8, 8, 8, 0, 0, 1, 1), canvas.getImageData(0, 0, 1, 1).data[0]);
await until("the mark is lit", () => mark() > 200);
await until("the mark is dark", () => mark() < 50);
video.addEventListener("ratechange", () => tell({ Failed: "playbackRate changed, at which Safari stalls" }));
let begunAnew = false;
video.addEventListener("emptied", () => (begunAnew = true));
for (const end = Date.now() + 2000; Date.now() < end; );
await until("a page that was frozen drops what it missed, and plays again", () => begunAnew && "streaming" in figure.dataset);
if (MediaSource.isTypeSupported('audio/mp4; codecs="Opus"')) { // spell as Safari does
  const supports = MediaSource.isTypeSupported, add = MediaSource.prototype.addSourceBuffer;
  MediaSource.isTypeSupported = (type) => !type.includes("opus") && supports(type);
  MediaSource.prototype.addSourceBuffer = function (type) { return add.call(this, type.replace("opus", "none")); };
}
const size = { Width: video.videoWidth, Height: video.videoHeight, SoundUnasked: !video.muted || !!figure.querySelector("audio") };
const sound = document.querySelector("#sound");
await until("the button is below the picture", () => sound.innerText.trim() === "Sound on" && sound.getBoundingClientRect().top >= figure.getBoundingClientRect().bottom);
sound.click();
const audio = figure.querySelector("audio");
let noSpeaker; // Firefox takes the sound, and then plays it only where the machine has a device for it
audio.addEventListener("error", () => (noSpeaker ||= audio.error.message === "OnMediaSinkAudioError"), true);
await until("the sound plays", () => (audio.currentTime > 0.5 || noSpeaker) && sound.innerText.trim() === "Sound off");
sound.click();
await until("the sound is off", () => !figure.querySelector("audio"));
await tell(size);
await until("the picture has its new size", () => video.videoHeight === 540 && "streaming" in figure.dataset);
await tell({});
await until("the pictures say what is wrong", () => !("streaming" in figure.dataset) && figure.querySelector("figcaption").textContent);
await tell({});
for (let n = 0; n < 7; n++) new WebSocket("ws://" + location.host + "/stream/sound");
await pause(500);
document.querySelector('form[action="/stop"]').requestSubmit();`

func TestThePagePlaysTheStream(t *testing.T) {
	t.Parallel()
	if !netns.Enter(t) {
		return
	}
	for _, program := range []string{rig.Chromium, rig.Firefox, rig.WebKit} {
		t.Run(program, func(t *testing.T) {
			s := newStudio(t, rig.Options{NoRace: true})
			s.Solo("den", 5)
			browser := s.Browse(program, "/", playerScript)
			var shown struct {
				Width, Height int
				SoundUnasked  bool
			}
			if browser.Next(&shown); shown.Width != 640 || shown.Height != 360 || shown.SoundUnasked {
				t.Errorf("it showed %+v", shown)
			}
			s.console.SwitchResolution()
			browser.Next(&struct{}{})
			s.console.StallVideo(true)
			browser.Next(&struct{}{})
			awaitLeft(t, s.console) // the stop, with more streams open than a browser has connections
		})
	}
}
