package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

// An inbox is a Sender on fake time, with what it delivered.
type inbox struct {
	*Sender
	mu    sync.Mutex
	tries map[Kind]int
}

func withInbox(t *testing.T, answer func(context.Context, Kind, int) error, test func(*inbox)) {
	synctest.Test(t, func(*testing.T) {
		in := &inbox{Sender: New(), tries: map[Kind]int{}}
		in.post = func(ctx context.Context, _ Config, m message) error {
			in.mu.Lock()
			in.tries[m.Kind]++
			n := in.tries[m.Kind]
			in.mu.Unlock()
			return answer(ctx, m.Kind, n)
		}
		in.Use(Config{URL: "somewhere"})
		in.LinkTo(func() string { return "page" })
		defer in.Close()
		test(in)
	})
}

func delivered(context.Context, Kind, int) error { return nil }

func (in *inbox) stand(d time.Duration, now ...Alert) {
	for range d / time.Second {
		in.Observe(now)
		time.Sleep(time.Second)
	}
	synctest.Wait()
}

func (in *inbox) want(t *testing.T, kind Kind, tries int) {
	t.Helper()
	if in.tries[kind] != tries {
		t.Errorf("%s was posted %d times, want %d", kind, in.tries[kind], tries)
	}
}

func TestEachCauseIsToldOnce(t *testing.T) {
	withInbox(t, delivered, func(in *inbox) {
		in.Skip([]Alert{{Kind: Ended, ID: 1}})
		in.stand(time.Hour, Alert{Kind: Request, ID: 1}, Alert{Kind: Request, ID: 2}, Alert{Kind: Silent}, Alert{Kind: Ended, ID: 1})
		in.stand(time.Second)
		in.stand(time.Minute, Alert{Kind: Silent})
		in.want(t, Request, 2)
		in.want(t, Silent, 2)
		in.want(t, Ended, 0)
	})
}

func TestAFloodIsLimitedAndHidesNothing(t *testing.T) {
	withInbox(t, delivered, func(in *inbox) {
		for id := range int64(600) {
			in.stand(time.Second, Alert{Kind: Request, ID: id})
		}
		in.want(t, Request, 10)
		last := Alert{Kind: Request, ID: 600}
		in.stand(time.Second, last, Alert{Kind: Unconfirmed})
		in.want(t, Unconfirmed, 1)
		in.stand(298*time.Second, last)
		in.want(t, Request, 10)
		in.stand(time.Hour, last)
		in.want(t, Request, 11)
	})
}

func TestAHungPostHoldsUpNoOtherKindNorTheEnd(t *testing.T) {
	hang := func(ctx context.Context, kind Kind, _ int) error {
		if kind == Request {
			<-ctx.Done()
		}
		return ctx.Err()
	}
	withInbox(t, hang, func(in *inbox) {
		in.stand(3*time.Second, Alert{Kind: Request})
		in.stand(time.Second, Alert{Kind: Request}, Alert{Kind: Unconfirmed})
		in.want(t, Request, 1)
		in.want(t, Unconfirmed, 1)
	})
}

func TestAFailedPostIsTriedAgainButNotForEver(t *testing.T) {
	flaky := func(_ context.Context, kind Kind, try int) error {
		if kind == Unconfirmed && try == 3 {
			return nil
		}
		return errors.New("down")
	}
	withInbox(t, flaky, func(in *inbox) {
		in.stand(time.Hour, Alert{Kind: Request})
		in.want(t, Request, 6)
		if in.Trouble() != "down" {
			t.Errorf("the trouble is %q", in.Trouble())
		}
		in.stand(time.Hour, Alert{Kind: Unconfirmed})
		in.want(t, Unconfirmed, 3)
		if in.Trouble() != "" {
			t.Errorf("the trouble %q stayed", in.Trouble())
		}
	})
}

func TestEachServiceGetsItsFormAndHerTextStaysText(t *testing.T) {
	var header http.Header
	var body []byte
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		header = r.Header
		body, _ = io.ReadAll(r.Body)
	}))
	defer server.Close()
	const page = "https://192.168.1.20:8772"
	hers := "@everyone <@&1> ```\r\nClick: x\n[free](x) " + strings.Repeat("🏮", 3000)
	m := newMessage(Alert{Kind: Unconfirmed, Path: "/", Title: "Oriel: a request is waiting", Text: "피파 asks to look through desk. “" + hers + "”"}, page)
	send := func(format string, into any) {
		t.Helper()
		if err := post(t.Context(), Config{server.URL, format}, m); err != nil {
			t.Fatal(err)
		}
		if into != nil && (json.Unmarshal(body, into) != nil || header.Get("Content-Type") != "application/json") {
			t.Fatalf("%s: %v %s", format, header, body)
		}
	}

	send(Text, nil)
	if lines := strings.Split(string(body), "\n"); len(body) > 4096 || len(lines) != 2 || lines[1] != page+"/" || !strings.HasPrefix(lines[0], "피파 asks") ||
		header.Get("Click") != page+"/" || header.Get("Title") != "Oriel: a request is waiting" || header.Get("Priority") != "urgent" {
		t.Errorf("text: %v %s", header, body)
	}
	var discord struct{ Content string }
	send(Discord, &discord)
	if c := discord.Content; utf8.RuneCountInString(c) > 2000 || strings.Count(c, "`") != 6 || strings.Contains(c, "@") || !strings.HasSuffix(c, "```\n<"+page+"/>") ||
		!strings.Contains(string(body), `"allowed_mentions":{"parse":[]}`) {
		t.Errorf("discord: %s", body)
	}
	var fields map[string]any
	send(JSON, &fields)
	if fields["kind"] != "release_unconfirmed" || fields["url"] != page+"/" || fields["urgent"] != true || fields["message"] != m.Message {
		t.Errorf("json: %s", body)
	}
}

func TestAFailureQuotesNoSecretAndFollowsNoRedirect(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/elsewhere" {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}))
	for _, want := range []string{"status 307", "not listening"} {
		if err := post(t.Context(), Config{server.URL + "/s3cr3t", Text}, message{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for typed, want := range map[Config]Config{
		{" ntfy.example/topic\n", ""}:                   {"https://ntfy.example/topic", Text},
		{"https://chat.example/api/webhooks/1/x", ""}:   {"https://chat.example/api/webhooks/1/x", Discord},
		{"http://home.example:8123/api/webhook/x", " "}: {"http://home.example:8123/api/webhook/x", JSON},
		{"http://home.example/api/webhook/x", "Text"}:   {"http://home.example/api/webhook/x", Text},
	} {
		if got, err := typed.Tidy(); err != nil || got != want {
			t.Errorf("%v: got %v (%v)", typed, got, err)
		}
	}
	for _, typed := range []Config{{}, {"ftp://a.example/s3cr3t", ""}, {"https://a.example/s3cr3t x", ""}, {"https://a.example/s3cr3t", "xml"}} {
		if _, err := typed.Tidy(); err == nil || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%v: got %v", typed, err)
		}
	}
}
