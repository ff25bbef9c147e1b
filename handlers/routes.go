package handlers

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"oriel/engine"
	"oriel/static"
)

func (p *Page) routes() *chi.Mux {
	mux, e := chi.NewRouter(), p.engine
	mux.Use(middleware.GetHead)

	mux.Post("/stop", p.stop(e.StopAll))
	mux.Post("/stop/play", p.stop(e.StopPlay))
	mux.Post("/stop/eyes", p.closeEyes)
	mux.Post("/stop/recording", p.stop(e.StopWatch))
	mux.Post("/stop/park", p.stop(e.Park))
	mux.Post("/stop/manual", p.stop(e.Manual))
	mux.Post("/stop/switch", p.stop(e.SwitchOn))
	mux.Post("/stop/line", p.stop(e.HideLine))
	mux.Post("/stop/captions", p.stop(e.HideCaptions))

	known := mux.With(p.requireOwnSite)
	known.Post("/signout", p.signOut)
	known.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	known.Get(static.Prefix+"*", static.Serve)

	viewer := known.With(p.requireFeedKey)
	viewer.Get("/feed.ts", p.feed)
	viewer.Get("/overlay", withParts(p.showOverlay))
	viewer.Get("/overlay/frames", withParts(p.sendOverlay))
	viewer.Get("/overlay.txt", p.lastLine)

	anyone := known.With(p.identify)
	anyone.Get("/", p.showFront)
	anyone.Get("/signin", p.showFront)
	anyone.Post("/signin", p.signIn)
	anyone.Get("/setup", p.showSetup)
	anyone.Post("/setup", p.setFirstPIN)
	anyone.With(p.orFace(engine.ScopeSolo, p.solo), p.requireDad, p.once).Post("/solo", p.press(nowScreen, p.solo))
	anyone.With(p.orFace(engine.ScopeWords, p.say), p.requireDad, p.once).Post("/words", p.press(nowScreen, p.sayOrAsk))

	dad := anyone.With(p.requireDad, p.once)
	for _, s := range slices.Concat(menu, subScreens) {
		if s != nowScreen {
			dad.Get(s.Path, p.show(s))
		}
	}
	dad.Get("/events", p.events)
	dad.Get("/picture", p.handle(p.picture))
	dad.Get("/stream/{track:picture|sound}", p.handle(p.stream))
	dad.Get("/thumbnails/{id}", p.handle(p.thumbnail))
	dad.Get("/recordings/{id}/video", p.handle(p.video))
	dad.Get("/playbooks.json", p.handle(p.exportPlaybook))
	dad.Get("/playbooks/patch", p.handle(p.patch))
	dad.Get("/activity.{format:csv|jsonl}", p.handle(p.exportActivity))
	dad.Get("/receipts.{format:csv|jsonl}", p.handle(p.exportReceipts))

	dad.Post("/cards/{id}/approve", p.press(nowScreen, p.approve))
	dad.Post("/cards/{id}/decline", p.press(nowScreen, byID(e.Decline)))
	dad.Post("/words/{id}/withdraw", p.press(nowScreen, byID(e.Withdraw)))
	dad.Post("/extend", p.press(nowScreen, p.extend))
	dad.Post("/resume", p.press(nowScreen, bare(e.Resume)))
	dad.Post("/takeover", p.press(nowScreen, bare(e.ReadyToTakeOver)))
	dad.Get("/takeover/socket", p.drive)
	dad.Post("/takeover/mark", p.press(takeoverScreen, bare(e.MarkStart)))
	dad.Post("/takeover/macro", p.saveDemonstration)
	dad.Post("/captions/show", p.press(nowScreen, bare(e.ShowCaptions)))
	dad.Post("/passcode", p.press(nowScreen, byField(e.Passcode, "passcode")))
	dad.Post("/switch/off", p.press(homeScreen, bare(e.SwitchOff)))
	dad.Post("/on-air", p.press(homeScreen, p.setOnAir))
	dad.Post("/signals/retry", p.press(homeScreen, bare(e.RetrySignals)))
	dad.Post("/eyes/open", p.press(eyesScreen, onEye(e.OpenEyes)))
	dad.Post("/eyes/dismiss", p.press(eyesScreen, byFields(e.DismissEyeAlert, "eye", "alert")))
	dad.Post("/eyes/certificate", p.press(eyesScreen, byFields(e.AcceptCertificate, "address", "fingerprint")))
	dad.Post("/watch/start", p.press(eyesScreen, onEye(e.StartWatch)))
	dad.Post("/replay", p.press(eyesScreen, p.saveReplay))
	dad.Post("/recordings/{id}/publish", p.press(eyesScreen, byID(e.Publish)))
	dad.Post("/recordings/{id}/delete", p.press(eyesScreen, byID(e.DeleteRecording)))
	dad.Post("/activity/{id}/undo", p.undo)
	dad.Post("/notes", p.saveNotes)
	dad.Post("/playbooks", p.editPlaybook(onEntry(e.SaveEntry)))
	dad.Post(removePath, p.editPlaybook(onEntry(e.RemoveEntry)))
	dad.Post(importPath, p.editPlaybook(p.importPlaybook))
	dad.Post("/consoles/pair", p.press(consolesScreen, p.pair))
	dad.Post("/consoles/check", p.askConsoles(false))
	dad.Post("/consoles/search", p.askConsoles(true))
	dad.Post("/consoles/test", p.press(consolesScreen, p.testConsole))
	dad.Post("/consoles/rename", p.press(consolesScreen, byFields(e.RenameConsole, "console", "name")))
	dad.Post("/consoles/forget", p.press(consolesScreen, byField(e.Forget, "console")))
	dad.Post("/settings/{key}", p.saveSetting)
	dad.Post("/wiring/on-air", p.press(wiringScreen, p.wireSignal(engine.OnAirSignal)))
	dad.Post("/wiring/stop-switch", p.press(wiringScreen, p.wireSignal(engine.StopSwitchSignal)))
	dad.Post("/wiring/alerts", p.press(wiringScreen, p.wireAlerts))
	dad.Post("/wiring/eye", p.press(wiringScreen, p.wireEye))
	dad.Post("/phone", p.press(phoneScreen, p.switchPhone))
	dad.Get("/phone/oriel.crt", p.handle(p.phoneAuthority))
	dad.Post("/checklist/hide", p.press(nowScreen, bare(e.HideChecklist)))
	dad.Post("/faces", p.addFace)
	dad.Post("/faces/{id}/revoke", p.press(accessScreen, byID(e.RevokeFace)))
	dad.Post("/pin", p.changePIN)

	mux.NotFound(p.requireOwnSite(p.identify(p.handle(func(http.ResponseWriter, *http.Request) error {
		return notFound("page")
	}))).ServeHTTP)
	return mux
}

// requireOwnSite refuses another site's name that points here, and its forms that post here.
func (p *Page) requireOwnSite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !p.front.KnowsHost(r):
			http.Error(w, fmt.Sprintf("Oriel does not answer to the name %.100q. "+
				"If it should, add the name to hosts under [page] in oriel.toml.", p.front.Host(r)), http.StatusForbidden)
		case !p.front.SameOrigin(r):
			http.Error(w, "That was sent from another site, so it was refused. Use Oriel's own page.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
