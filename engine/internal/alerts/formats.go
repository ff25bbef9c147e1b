package alerts

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"oriel/engine/internal/text"
)

// The formats.
const (
	Text    = "text"    // ntfy takes this.
	Discord = "discord" // A channel's webhook takes this.
	JSON    = "json"    // Home Assistant's webhook trigger takes this, as do others.
)

// maxText keeps a message within Discord's 2,000 characters and ntfy's 4,096 bytes.
const maxText = 800

var (
	discordHost = regexp.MustCompile(`(^|\.)discord(app)?\.com$`)
	discordPath = regexp.MustCompile(`(?i)/api(/v\d+)?/webhooks/`)
	otherBodies = regexp.MustCompile(`(?i)(/slack|/github)?/*$`)
)

// Config says where alerts go. All of its URL is a secret: whoever knows it can post there, and often read.
type Config struct {
	URL    string `json:"url"`
	Format string `json:"format"`
}

// Tidy checks the configuration, and tells a format that was left out from the address. It never quotes the URL.
func (c Config) Tidy() (Config, error) {
	c.URL, c.Format = strings.TrimSpace(c.URL), strings.ToLower(strings.TrimSpace(c.Format))
	if !strings.Contains(c.URL, "://") {
		c.URL = "https://" + c.URL // ntfy's app shows a topic without a scheme.
	}
	u, err := url.Parse(c.URL)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || strings.ContainsFunc(c.URL, unicode.IsSpace) {
		return c, errors.New("url must be an address that starts with https:// or http://, such as https://ntfy.sh/your-topic")
	}
	if c.Format == "ntfy" {
		c.Format = Text
	}
	if !slices.Contains([]string{"", Text, Discord, JSON}, c.Format) {
		return c, errors.New("format takes text (for ntfy), discord or json")
	}
	host, path := strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")), strings.ToLower(u.Path)
	switch {
	case discordHost.MatchString(host):
		// Discord takes no other format, and answers plain HTTP with a redirect. A webhook's forms for Slack and GitHub take other bodies.
		u.Scheme, u.Path = "https", otherBodies.ReplaceAllString(u.Path, "")
		u.Path = discordPath.ReplaceAllStringFunc(u.Path, strings.ToLower)
		c = Config{u.String(), Discord}
	case discordPath.MatchString(path):
		c.Format = cmp.Or(c.Format, Discord)
	case strings.Contains(path, "/api/webhook/") || host == "hooks.nabu.casa": // These are Home Assistant and its cloud.
		c.Format = cmp.Or(c.Format, JSON)
	}
	c.Format = cmp.Or(c.Format, Text)
	return c, nil
}

// A message is an alert as it is sent, and the body of the json format. Only Message may hold an agent's text.
type message struct {
	Kind    Kind   `json:"kind"`
	Title   string `json:"title"`
	Message string `json:"message"`
	URL     string `json:"url"`
	Urgent  bool   `json:"urgent"`
}

// newMessage keeps the text to one line, so that no part of it can pass for the link.
func newMessage(a Alert, page string) message {
	return message{a.Kind, a.Title, text.Clip(text.Line(a.Text), maxText), page + a.Path, a.Kind == Unconfirmed}
}

type discordMessage struct {
	Content         string `json:"content"`
	Flags           int    `json:"flags"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"` // With an empty list, nobody is pinged.
	} `json:"allowed_mentions"`
}

const suppressEmbeds = 1 << 2

// inCodeBlock keeps text from ending the block in which Discord shows it as it is, and from
// pinging anyone through a bot that repeats it.
var inCodeBlock = strings.NewReplacer("`", "ˋ", "@", "＠")

func (m message) encode(format string) (http.Header, []byte) {
	var body any = m
	switch format {
	case Text:
		header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}, "Title": {m.Title}, "Click": {m.URL}}
		if m.Urgent {
			header.Set("Priority", "urgent")
		}
		return header, []byte(m.Message + "\n" + m.URL)
	case Discord:
		body = discordMessage{Content: "**" + m.Title + "**\n```\n" + inCodeBlock.Replace(m.Message) + "\n```\n<" + m.URL + ">", Flags: suppressEmbeds}
	}
	encoded, _ := json.Marshal(body) // Strings and numbers always encode.
	return http.Header{"Content-Type": {"application/json"}}, encoded
}
