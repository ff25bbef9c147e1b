package handlers

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5"

	"oriel/engine"
	"oriel/handlers/door"
)

// A screen is one page. Its template is called Name, and Name-list is the part that is fetched again.
type screen struct {
	Name, Title, Path string
	Under             string // the screen in the menu that it belongs to
	filters           bool   // a filter that is refused is shown in its form, to be mended
	load              func(*Page, *http.Request) (any, error)
}

var (
	menu = []*screen{nowScreen, sessionsScreen, activityScreen, eyesScreen, homeScreen,
		consolesScreen, settingsScreen, accessScreen}
	subScreens = []*screen{takeoverScreen, reportScreen, notesScreen, playbooksScreen, receiptsScreen,
		receiptScreen, recordingScreen, wiringScreen, phoneScreen, checklistScreen}
	troubleScreen = &screen{Name: "trouble", Title: "Sorry", Path: "/"}
)

// A notice is the answer to the last press.
type notice struct {
	Text    string
	Refused bool
	Code    string // the refusal's code
}

const noticeCookie = "oriel_notice"

func fromScript(r *http.Request) bool { return r.Header.Get("HX-Request") == "true" }

// handle shows a handler's error as a page of its own.
func (p *Page) handle(h func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r); err != nil {
			p.refuse(w, r, troubleScreen, err)
		}
	}
}

func (s *screen) data(p *Page, r *http.Request) (any, error) {
	if s.load == nil {
		return nil, nil
	}
	return s.load(p, r)
}

func (p *Page) show(s *screen) http.HandlerFunc {
	return p.handle(func(w http.ResponseWriter, r *http.Request) error {
		data, err := s.data(p, r)
		switch list := s.Name + "-list"; {
		case err != nil && data != nil && s.filters && !fromScript(r):
			p.render(w, r, s.Name, s, data, p.explain(err))
			return nil
		case err != nil:
		case fromScript(r) && p.templates.Lookup(list) != nil:
			p.render(w, r, list, s, data, notice{})
		default:
			p.render(w, r, s.Name, s, data, takeNotice(w, r))
		}
		return err
	})
}

// done gives the answer to a press that was taken.
func (p *Page) done(w http.ResponseWriter, r *http.Request, on *screen, summary string) {
	if fromScript(r) {
		p.write(w, http.StatusOK, "notice", notice{Text: cmp.Or(summary, "Done.")})
		return
	}
	p.redirect(w, r, p.cameFrom(r, on), summary)
}

// answerWith answers a press that brings more than a notice. The script gets the template
// NAME-answer, whose elements replace those with their ids. Without script the whole screen is drawn.
func (p *Page) answerWith(w http.ResponseWriter, r *http.Request, on *screen, data any, said notice) {
	template := on.Name
	if fromScript(r) {
		template += "-answer"
	}
	p.render(w, r, template, on, data, said)
}

// refuse answers with the reason. The script leaves the form as it is. Without script, the screen is
// drawn again with what was typed.
func (p *Page) refuse(w http.ResponseWriter, r *http.Request, on *screen, err error) {
	p.noteRefusal(r, err)
	said := p.explain(err)
	if fromScript(r) {
		p.write(w, said.status(), "notice", said)
		return
	}
	if done := takeNotice(w, r); done.Text != "" { // a stop's answer must show even when no page can
		said.Text = done.Text + " " + said.Text
	}
	data, err := on.data(p, r)
	if err != nil {
		on = troubleScreen
	}
	p.render(w, r, on.Name, on, data, said)
}

// secretForms are the routes that take a PIN, a passcode or a password, which a reason might quote.
var secretForms = regexp.MustCompile(`^/(signin|setup|pin|passcode|consoles/pair|wiring/.*)$`)

// noteRefusal puts a refused press on the record. It names the route, and not the path, which a
// stranger could write.
func (p *Page) noteRefusal(r *http.Request, err error) {
	route, by := chi.RouteContext(r.Context()).RoutePattern(), engine.Dad()
	if r.Method != http.MethodPost || route == "" {
		return
	}
	if !signedIn(r) {
		by = engine.Someone(p.front.Client(r).String())
	}
	p.engine.NoteRefusal(by, route, secretForms.MatchString(route), err)
}

// explain words an error for Dad.
func (p *Page) explain(err error) notice {
	why := p.engine.Explain(engine.Dad(), err)
	return notice{Text: why.Reason, Refused: true, Code: why.Code}
}

// status is the HTTP status of the answer that carries the notice.
func (n notice) status() int {
	switch {
	case !n.Refused:
		return http.StatusOK
	case n.Code == codeSignedOut:
		return http.StatusUnauthorized
	}
	return door.Status(n.Code)
}

// render draws one template of a screen. Only a browser that is signed in is shown the state.
func (p *Page) render(w http.ResponseWriter, r *http.Request, template string, on *screen, data any, said notice) {
	s := &scene{}
	if signedIn(r) && on != signInScreen && on != setupScreen {
		s = p.scene()
		s.Stamp = stampOf(tokenOf(r))
	}
	s.Screen, s.Data, s.Notice, s.request = on, data, said, r
	p.write(w, said.status(), template, s)
}

// write renders into a buffer first, so that a failure leaves no half page.
func (p *Page) write(w http.ResponseWriter, status int, template string, data any) {
	var html bytes.Buffer
	if err := p.templates.ExecuteTemplate(&html, template, data); err != nil {
		slog.Error("a page could not be drawn", "err", err)
		http.Error(w, "Oriel failed to draw this page; its log says why. `oriel stop` still works.", http.StatusInternalServerError)
		return
	}
	page := html.Bytes()
	if scene, ok := data.(*scene); ok && !fromScript(scene.request) {
		page = withPressIDs(page)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(page) // a browser that has left needs no page
}

// redirect sends the browser on, with a cookie that carries the answer to the next page.
func (p *Page) redirect(w http.ResponseWriter, r *http.Request, path, summary string) {
	if summary != "" {
		const maxRunes = 300 // this many fit a cookie's 4 KiB in any language
		if runes := []rune(summary); len(runes) > maxRunes {
			summary = string(runes[:maxRunes]) + "…"
		}
		http.SetCookie(w, &http.Cookie{
			Name: noticeCookie, Value: url.QueryEscape(summary), Path: "/", MaxAge: 30,
			HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: p.front.Secure(r),
		})
	}
	http.Redirect(w, r, path, http.StatusSeeOther)
}

func takeNotice(w http.ResponseWriter, r *http.Request) notice {
	cookie, err := r.Cookie(noticeCookie)
	if err != nil {
		return notice{}
	}
	http.SetCookie(w, &http.Cookie{Name: noticeCookie, Path: "/", MaxAge: -1})
	text, _ := url.QueryUnescape(cookie.Value)
	return notice{Text: text}
}

// cameFrom is the page on which a form stood.
func (p *Page) cameFrom(r *http.Request, otherwise *screen) string {
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host != p.front.Host(r) ||
		strings.HasPrefix(from.Path, "/recordings/") && strings.HasSuffix(r.URL.Path, "/delete") {
		return otherwise.Path
	}
	return p.ownPath(from.RequestURI(), otherwise.Path)
}

// ownPath returns address if it is a page of this site to come back to.
func (p *Page) ownPath(address, otherwise string) string {
	u, err := url.ParseRequestURI(address)
	if err != nil || u.Host != "" || u.Scheme != "" || u.Path == setupScreen.Path || strings.Contains(u.Path, "..") ||
		!p.router.Match(chi.NewRouteContext(), http.MethodGet, u.Path) {
		return otherwise
	}
	return u.RequestURI()
}
